"""What becomes of a message after it is stored: receipts, answers and retraction."""

from collections.abc import Sequence

from django.db.models import Q
from django.utils import timezone

from hcom_cli.shared.wire.messages import RetractedJSON
from messaging.callers import BIGBOSS, Author, Caller, address
from messaging.lib.errors import Refused
from messaging.lib.transactions import writing
from messaging.lib.wakeups import DELIVERIES, wake_on_commit
from messaging.models import ActorKind, Agent, Delivery, Event, Message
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
    if author.own_agent or author.speaks_for_people:
        request = Delivery.objects.filter(message=request_id, agent=author.agent, awaits_answer=True)
        request.update(awaits_answer=False, answer_id=answer_id)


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
            _take_back_answer(event)
            wake_on_commit([DELIVERIES])
            if readers := [copy.agent_id for copy in seen if copy.agent_id]:
                post_notice(readers, f"{event.actor} retracted message #{event_id}. Disregard it.")
    return {
        "event_id": event_id,
        "withdrawn_from": [_recipient(copy, caller) for copy in copies if copy not in seen],
        "already_read_by": [_recipient(copy, caller) for copy in seen],
    }


def _take_back_answer(answer: Event) -> None:
    """The request is open again, unless its recipient has replied once more or it has been retracted itself."""
    answered = Delivery.objects.filter(message=answer.message.reply_to_id, answer_id=answer.pk)
    for copy in answered.select_related("message").defer("message__text"):
        replies = Event.objects.filter(message__reply_to=copy.message_id, message__retracted=False)
        if copy.agent_id:
            replies = replies.filter(agent=copy.agent_id, actor_kind=ActorKind.AGENT)
        else:
            replies = replies.filter(Q(actor_kind=ActorKind.HUMAN) | Q(actor__iexact=BIGBOSS, agent=None))
        other_id = replies.order_by("id").values_list("id", flat=True).first()
        answered.update(answer_id=other_id, awaits_answer=other_id is None and not copy.message.retracted)


def _is_sender(caller: Caller, event: Event) -> bool:
    if caller.user:
        return event.user_id == caller.user.pk
    if caller.agent and event.message.heir_id == caller.agent.pk:
        return True
    if caller.bot_name and event.actor != caller.bot_name:
        return False
    return event.device_id == caller.device_id and event.agent_id == (caller.agent.pk if caller.agent else None)


def _recipient(copy: Delivery, caller: Caller) -> str:
    return address(copy.agent.name, copy.agent.device_id, caller.device_id) if copy.agent else BIGBOSS
