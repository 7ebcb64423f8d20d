from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from bundles.models import Bundle
from bundles.selectors.cards import cards_of
from messaging.callers import Caller
from messaging.lib import wakeups
from messaging.lib.pages.base import page
from messaging.models import Agent, Delivery, Event, Thread
from messaging.selectors.agents import agents_to_present, present_agent
from messaging.selectors.events import last_event_id
from messaging.selectors.previews import brief_messages

_ROWS = 6
_LIVE_AGENTS, _STOPPED_AGENTS = 20, 3
# Times such as "5m ago" grow old even when nothing happens.
_LONGEST_QUIET_SECONDS = 30


def unanswered() -> QuerySet[Event]:
    return Event.objects.filter(id__in=Delivery.objects.filter(awaits_answer=True).values("message"))


@page
def home(request: HttpRequest, caller: Caller) -> HttpResponse:
    agents: QuerySet[Agent] = agents_to_present()
    live = list(agents.filter(stopped_at=None).order_by("name")[: _LIVE_AGENTS + 1])
    stopped = agents.exclude(stopped_at=None).order_by("-stopped_at")[:_STOPPED_AGENTS]
    waiting = list(unanswered().order_by("id").values_list("id", flat=True)[: _ROWS + 1])
    unread = Delivery.objects.filter(agent=None, queued=True).order_by("-message_id")
    mail = list(unread.values_list("message_id", flat=True)[: _ROWS + 1])
    threads = list(Thread.objects.order_by("-last_event_id")[:_ROWS])
    ids = [*waiting, *mail, *(thread.last_event_id for thread in threads)]
    messages = {message["event_id"]: message for message in brief_messages(ids, caller)}
    context: dict[str, Any] = {
        "is_empty": last_event_id() == 0,
        "agents": [present_agent(agent, caller) for agent in (*live[:_LIVE_AGENTS], *stopped)],
        "has_more_agents": len(live) > _LIVE_AGENTS,
        "waiting": [messages[event_id] for event_id in waiting[:_ROWS] if event_id in messages],
        "has_more_waiting": len(waiting) > _ROWS,
        "mail": [messages[event_id] for event_id in mail[:_ROWS] if event_id in messages],
        "has_more_mail": len(mail) > _ROWS,
        "threads": [(thread, messages.get(thread.last_event_id)) for thread in threads],
        "bundles": cards_of(Bundle.objects.all())[:_ROWS],
    }
    return render(request, "hcomsite/home.html", context)


@page
def changes(request: HttpRequest, caller: Caller) -> HttpResponse:
    """Server-sent events that say nothing but "look again": one at once, and one after each change."""
    wakeups.watch(request, wakeups.EVENTS, wakeups.DELIVERIES)
    wakeups.hold(request, wakeups.Hold(_LONGEST_QUIET_SECONDS, resume_after=0))
    return HttpResponse(b"data: look\n\n", content_type="text/event-stream", headers={"X-Accel-Buffering": "no"})
