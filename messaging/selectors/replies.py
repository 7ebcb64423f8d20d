"""Who has replied to a message, and who will not."""

from hcom_cli.shared.wire.replies import RepliesJSON, SilentJSON
from messaging.callers import BIGBOSS, Caller, address
from messaging.models import ActorKind, Agent, Delivery, Event, Status
from messaging.selectors.events import event_rows
from messaging.selectors.inbox import present_to
from messaging.selectors.messages import find_message

# Each may be a mebibyte.
_REPLIES_AT_ONCE = 10


def replies_to(caller: Caller, event_id: int, cursor: str) -> RepliesJSON:
    """The cursor is the last reply that was given and who was in trouble, so it changes when there is news."""
    message, after = find_message(caller, event_id), int(cursor.partition(".")[0] or 0)
    # Read first: one that replies and then stops must not be seen to have stopped in silence.
    copies = list(Delivery.objects.filter(message=event_id).select_related("agent").order_by("id"))
    standing = Event.objects.filter(message__reply_to=event_id, message__retracted=False).order_by("id")
    replies = list(standing.values_list("id", "actor_kind", "actor", "agent"))
    new = [reply_id for reply_id, *_ in replies if reply_id > after]
    last = max(new[:_REPLIES_AT_ONCE], default=after)
    heard = _repliers([reply for reply in replies if reply[0] <= last])
    is_complete = len(new) <= _REPLIES_AT_ONCE
    silent = [_silent(copy.agent, message, caller, is_complete) for copy in copies if copy.agent_id not in heard]
    troubles = sum(1 << place for place, one in enumerate(silent) if one["trouble"])
    return {
        "replies": present_to(caller, event_rows(standing.filter(id__gt=after, id__lte=last))),
        "silent": silent,
        "cursor": f"{last}.{troubles:x}",
    }


def _repliers(replies: list[tuple[int, str, str, int | None]]) -> set[int | None]:
    """The agents that wrote as themselves, and None for the people."""
    return {
        agent_id
        for _, kind, actor, agent_id in replies
        if kind in (ActorKind.AGENT, ActorKind.HUMAN) or (actor.lower() == BIGBOSS and agent_id is None)
    }


def _silent(agent: Agent | None, message: Event, caller: Caller, is_complete: bool) -> SilentJSON:
    """Until the caller has had every reply, one that has stopped may yet be among them."""
    if agent is None:
        return {"name": BIGBOSS, "trouble": None, "reason": ""}
    # An earlier failure does not count, since the message itself starts another turn.
    has_failed = agent.status == Status.FAILED and (agent.status_at > message.timestamp or not agent.wakeable)
    is_gone = is_complete and (has_failed or agent.stopped_at is not None)
    return {
        "name": address(agent.name, agent.device_id, caller.device_id),
        "trouble": agent.status if is_gone else None,
        "reason": agent.status_detail if is_gone else "",
    }
