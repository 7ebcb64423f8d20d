"""What is going on, and what has happened lately."""

from typing import Any

from django.db.models import QuerySet

from messaging.callers import Caller
from messaging.models import Delivery
from messaging.selectors.agent_lists import live_agents, recently_stopped_agents
from messaging.selectors.events import last_event_id
from messaging.selectors.messages import messages_visible_to, unanswered_requests, unread_mail_for_people
from messaging.selectors.previews import message_previews
from messaging.selectors.threads import recent_threads
from messaging.selectors.waiting import thread_rows

_LIVE_AGENTS, _STOPPED_AGENTS = 20, 3


def overview(caller: Caller, rows: int) -> dict[str, Any]:
    """Agents, and `rows` each of the latest messages, unread mail and threads, and the oldest requests to agents."""
    live = live_agents(caller, _LIVE_AGENTS + 1)
    waiting = _first(unanswered_requests(Delivery.objects.exclude(agent=None)).order_by("id"), "id", rows + 1)
    mail = _first(unread_mail_for_people().filter(awaits_answer=False).order_by("-message_id"), "message_id", rows + 1)
    recent = _first(messages_visible_to(caller).order_by("-id"), "id", rows)
    threads = recent_threads(rows)
    messages = message_previews([*recent, *waiting, *mail, *(thread.last_event_id for thread in threads)], caller)
    return {
        "is_empty": last_event_id() == 0,
        "agents": live[:_LIVE_AGENTS] + recently_stopped_agents(caller, _STOPPED_AGENTS),
        "has_more_agents": len(live) > _LIVE_AGENTS,
        "recent": [messages[event_id] for event_id in recent if event_id in messages],
        "waiting": [messages[event_id] for event_id in waiting[:rows] if event_id in messages],
        "has_more_waiting": len(waiting) > rows,
        "mail": [messages[event_id] for event_id in mail[:rows] if event_id in messages],
        "has_more_mail": len(mail) > rows,
        "threads": thread_rows(threads, messages),
    }


def _first(rows: QuerySet[Any], column: str, count: int) -> list[int]:
    return list(rows.values_list(column, flat=True)[:count])
