"""What a person does with mail other than answering it: marking it read, and closing a request."""

from messaging.callers import Caller, author_of
from messaging.lib.errors import Refused
from messaging.lib.transactions import writing
from messaging.lib.wakeups import DELIVERIES, wake_on_commit
from messaging.models import Delivery
from messaging.selectors.messages import find_message, unread_mail_for_people
from messaging.services.deliveries import mark_delivered
from messaging.services.posting import post_notice

_MARKED_AT_ONCE = 5000


def mark_all_read(through: int, thread: str = "") -> None:
    """The people's mail up to the id `through`, so that what came after a page was drawn stays unread."""
    unread = unread_mail_for_people().filter(message__lte=through)
    if thread:
        unread = unread.filter(message__event__thread__name=thread)
    while batch := list(unread.values_list("message", flat=True)[:_MARKED_AT_ONCE]):
        mark_delivered(None, batch)


def close_request(caller: Caller, event_id: int) -> None:
    """Nobody owes it an answer any more, and an agent that asked is told. Safe to repeat."""
    if not caller.user:
        raise Refused("forbidden", "Only a person can close a request.", "Its sender can retract it.", 403)
    with writing():
        event = find_message(caller, event_id)
        if Delivery.objects.filter(message=event_id, awaits_answer=True).update(awaits_answer=False):
            mark_delivered(None, [event_id])
            wake_on_commit([DELIVERIES])
            if event.agent_id:
                closer = author_of(caller).name
                post_notice([event.agent_id], f"{closer} closed your request #{event_id}. Expect no further answer.")
