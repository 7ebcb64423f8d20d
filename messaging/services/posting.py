"""Storing a message that has passed its checks."""

from collections.abc import Sequence

from django.db.models import F

from messaging.callers import SYSTEM, Author
from messaging.models import Delivery, Event, EventType, Intent, Message, Thread
from messaging.statements import insert
from messaging.wakeups import inbox_key, replies_key

from .log import append_events


def post_message(
    author: Author, message: Message, recipient_ids: Sequence[int | None], thread: Thread | None = None
) -> Event:
    """Call inside `writing()`. The recipient None is the people."""
    agent_ids = [agent_id for agent_id in recipient_ids if agent_id]
    event = author.event(EventType.MESSAGE, thread_id=thread.pk if thread else None)
    wake = [*map(inbox_key, agent_ids), *([replies_key(message.reply_to_id)] if message.reply_to_id else [])]
    append_events([event], wake)
    message.event_id = event.pk
    message.size = len(message.text.encode()) + len(message.bundle_summary.encode())
    insert([message])
    is_request = message.intent == Intent.REQUEST
    insert([Delivery(message_id=event.pk, agent_id=pk, awaits_answer=is_request) for pk in recipient_ids])
    if thread:
        _add_to_thread(thread, event, [*agent_ids, *([author.agent.pk] if author.agent else [])])
    return event


def _add_to_thread(thread: Thread, event: Event, member_ids: list[int]) -> None:
    Thread.objects.filter(pk=thread.pk).update(
        message_count=F("message_count") + 1, last_event_id=event.pk, last_message_at=event.timestamp
    )
    thread.members.add(*member_ids)


def post_notice(agent_ids: Sequence[int], text: str) -> None:
    """A message from the system. Subscriptions never hear of it, so notices cannot set each other off."""
    post_message(SYSTEM, Message(text=text), agent_ids)
