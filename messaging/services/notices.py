"""Telling those who wait for an agent's answer why it has not come."""

from collections import defaultdict

from django.db.models import QuerySet
from django.db.models.functions import Coalesce

from messaging.callers import BIGBOSS, address
from messaging.models import ActorKind, Agent, Delivery
from messaging.models.agents import failure_of
from messaging.services.posting import post_notice

_MOST_NAMED = 10
_SENDER: tuple[Coalesce | str, ...] = (
    Coalesce("message__heir", "message__event__agent"),
    *(f"message__event__{column}" for column in ("device", "actor_kind", "actor")),
)


def tell_of_stop(agent: Agent) -> None:
    _tell_senders(agent, "stop_notice_sent", "stopped without responding to")


def tell_of_idleness(agent: Agent, what_happened: str = "went idle without responding to") -> None:
    """Unread requests are left out, since they have yet to wake the agent."""
    _tell_senders(agent, "idle_notice_sent", what_happened, only_read=True)


def tell_of_interruption(agent: Agent) -> None:
    unread = Delivery.objects.filter(agent=agent, awaits_answer=True, delivered_at=None)
    _post_to_senders(agent, unread, "was interrupted, and waits for its next turn to read", also_people=False)


def tell_of_failure(agent: Agent) -> None:
    """People are told too: they are the ones who can mend it."""
    what_happened = f"failed ({failure_of(agent.status, agent.status_detail)}), and has not responded to"
    _tell_senders(agent, "failure_notice_sent", what_happened, also_people=True)


def tell_of_take_over(old: Agent, new: Agent, request_ids: list[int]) -> None:
    change = "has moved to a new session" if new == old else f"has taken over from {old.name}"
    owed = Delivery.objects.filter(agent=new, message__in=request_ids, awaits_answer=True)
    _post_to_senders(new, owed, f"{change}, and now has", also_people=True)


def _tell_senders(
    agent: Agent, told: str, what_happened: str, *, only_read: bool = False, also_people: bool = False
) -> None:
    """`told` is the delivery's flag that keeps a request from being named twice."""
    owed = Delivery.objects.filter(agent=agent, awaits_answer=True, **{told: False})
    if only_read:
        owed = owed.filter(delivered_at__isnull=False)
    if _post_to_senders(agent, owed, what_happened, also_people=also_people):
        owed.update(**{told: True})


def _post_to_senders(agent: Agent, owed: QuerySet[Delivery], what_happened: str, *, also_people: bool) -> bool:
    """One notice for each sender. Returns whether anything is owed."""
    requests = list(owed.order_by("message_id").values_list("message", *_SENDER))
    by_sender: defaultdict[tuple[int | None, str | None], list[int]] = defaultdict(list)
    for request_id, sender_id, device_id, kind, actor in requests:
        if sender_id and sender_id != agent.pk:
            by_sender[sender_id, device_id].append(request_id)
        elif also_people and not sender_id and (kind == ActorKind.HUMAN or actor.lower() == BIGBOSS):
            by_sender[None, None].append(request_id)
    for (sender_id, device_id), request_ids in by_sender.items():
        name = address(agent.name, agent.device_id, device_id)
        post_notice([sender_id], f"{name} {what_happened} your {_requests_text(request_ids)}.")
    return bool(requests)


def _requests_text(ids: list[int]) -> str:
    named = ", ".join(f"#{request_id}" for request_id in ids[:_MOST_NAMED])
    more = f" and {len(ids) - _MOST_NAMED:,} more" if len(ids) > _MOST_NAMED else ""
    return f"request{'s' if len(ids) > 1 else ''} {named}{more}"
