"""Storing a message that has passed its checks."""

from collections.abc import Collection, Sequence
from typing import Any

from django.db.models import F, QuerySet
from django.db.models.sql import UpdateQuery

from messaging.callers import SYSTEM, Author
from messaging.lib.statements import Prepared, insert, update
from messaging.lib.wakeups import inbox_key, replies_key
from messaging.models import Delivery, Event, EventType, Intent, Message, Thread
from messaging.services.log import append_events


def post_message(
    author: Author,
    message: Message,
    recipient_ids: Sequence[int | None],
    thread_id: int | None = None,
    known_failed: Collection[int] = (),
    **event_fields: Any,
) -> Event:
    """Call inside `writing()`. The recipient None is the people. The sender hears of `known_failed` already."""
    agent_ids = [agent_id for agent_id in recipient_ids if agent_id]
    event = author.event(EventType.MESSAGE, thread_id=thread_id, **event_fields)
    wake = [*map(inbox_key, agent_ids), *([replies_key(message.reply_to_id)] if message.reply_to_id else [])]
    append_events([event], wake)
    message.event_id = event.pk
    message.size = len(message.text.encode()) + len(message.bundle_summary.encode())
    insert([message])
    is_request = message.intent == Intent.REQUEST
    hops, chain = (author.agent.hops + 1, author.agent.chain or event.pk) if author.agent else (0, None)
    insert(
        [
            Delivery(
                message_id=event.pk,
                agent_id=pk,
                awaits_answer=is_request,
                failure_notice_sent=pk in known_failed,
                hops=hops,
                chain=chain if pk else None,
            )
            for pk in recipient_ids
        ]
    )
    if thread_id:
        _add_to_thread(thread_id, event, [*agent_ids, *([author.own_agent.pk] if author.own_agent else [])])
    return event


@Prepared
def _count_in_thread(thread_id: Any, event_id: Any, when: Any) -> UpdateQuery:
    thread = Thread.objects.filter(pk=thread_id)
    return update(thread, message_count=F("message_count") + 1, last_event_id=event_id, last_message_at=when)


@Prepared
def _existing_members(thread_id: Any, agent_ids: Any) -> QuerySet[Any, Any]:
    return Thread.members.through.objects.filter(thread=thread_id, agent__in=agent_ids).values_list("agent")


def _add_to_thread(thread_id: int, event: Event, agent_ids: list[int]) -> None:
    _count_in_thread.run(thread_id, event.pk, event.timestamp)
    newcomers = set(agent_ids) - {agent_id for (agent_id,) in _existing_members.rows(thread_id, agent_ids)}
    insert([Thread.members.through(thread_id=thread_id, agent_id=agent_id) for agent_id in newcomers])


def post_notice(agent_ids: Sequence[int | None], text: str) -> None:
    """A message from the system. Subscriptions never hear of it, so notices cannot set each other off."""
    post_message(SYSTEM, Message(text=text), agent_ids)
