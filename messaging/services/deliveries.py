"""What becomes of a message after it is stored: receipts, answers, reminders and retraction."""

from collections.abc import Sequence

from django.utils import timezone

from hcom_cli.shared.wire.messages import RetractedJSON
from messaging.callers import BIGBOSS, Author, Caller, address
from messaging.lib.errors import Refused
from messaging.lib.transactions import writing
from messaging.lib.wakeups import DELIVERIES, wake_on_commit
from messaging.models import Agent, Delivery, Event, Message
from messaging.selectors.messages import find_message
from messaging.services.posting import post_notice


def mark_delivered(agent: Agent | None, event_ids: Sequence[int]) -> int:
    """Record that the agent, or with None the people, were shown these messages. Returns how many were unread."""
    with writing():
        unread = Delivery.objects.filter(agent=agent, message__in=event_ids, queued=True)
        count = unread.update(queued=False, delivered_at=timezone.now())
        if count:
            wake_on_commit([DELIVERIES])
    return count


def record_answer(author: Author, *, request_id: int, answer_id: int) -> None:
    if author.agent or author.speaks_for_people:
        request = Delivery.objects.filter(message=request_id, agent=author.agent, awaits_answer=True)
        request.update(awaits_answer=False, answer_id=answer_id)


def report_unanswered_requests(agent: Agent, *, stopped: bool) -> None:
    """Tell each agent that waits for this one's answer that it has stopped or gone idle, once for each."""
    flag = "stop_notice_sent" if stopped else "idle_notice_sent"
    owed = Delivery.objects.filter(agent=agent, awaits_answer=True, **{flag: False})
    if not stopped:
        owed = owed.filter(delivered_at__isnull=False)
    requests = list(
        owed.order_by("message_id").values_list("message", "message__event__agent", "message__event__device")
    )
    for request_id, sender_id, device_id in requests:
        if sender_id:
            name = address(agent.name, agent.device_id, device_id)
            post_notice(
                [sender_id],
                f"{name} {'stopped' if stopped else 'went idle'} without responding to your request #{request_id}.",
            )
    if requests:
        owed.update(**{flag: True})


def retract_message(caller: Caller, event_id: int) -> RetractedJSON:
    """Withdraw one's own message from those who have not seen it, and tell those who have. Safe to repeat."""
    with writing():
        event = find_message(caller, event_id)
        if not _is_sender(caller, event):
            raise Refused("forbidden", f"Only its sender ({event.actor}) can retract #{event_id}.", status=403)
        deliveries = Delivery.objects.filter(message=event_id)
        copies = list(deliveries.select_related("agent").order_by("id"))
        seen = [copy for copy in copies if copy.delivered_at or copy.answer_id]
        if not event.message.retracted:
            Message.objects.filter(pk=event_id).update(retracted=True)
            deliveries.update(queued=False, awaits_answer=False)
            wake_on_commit([DELIVERIES])
            if readers := [copy.agent_id for copy in seen if copy.agent_id]:
                post_notice(readers, f"{event.actor} retracted message #{event_id}. Disregard it.")
    return {
        "event_id": event_id,
        "withdrawn_from": [_recipient(copy, caller) for copy in copies if copy not in seen],
        "already_read_by": [_recipient(copy, caller) for copy in seen],
    }


def _is_sender(caller: Caller, event: Event) -> bool:
    if caller.user:
        return event.user_id == caller.user.pk
    if caller.bot_name and event.actor != caller.bot_name:
        return False
    return event.device_id == caller.device_id and event.agent_id == (caller.agent.pk if caller.agent else None)


def _recipient(copy: Delivery, caller: Caller) -> str:
    return address(copy.agent.name, copy.agent.device_id, caller.device_id) if copy.agent else BIGBOSS
