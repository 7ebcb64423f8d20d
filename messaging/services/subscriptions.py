import secrets
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlencode

from django.db.models import QuerySet
from django.http import QueryDict

from messaging import limits
from messaging.callers import Caller, address, check_live
from messaging.filters import EventFilter, apply_filters
from messaging.lib.errors import Refused
from messaging.lib.statements import Prepared
from messaging.lib.transactions import writing
from messaging.models import ActorKind, Event, EventType, Subscription
from messaging.services.posting import post_notice

_EVENTS_PER_NOTICE = 10


def subscribe(caller: Caller, *, filters: dict[str, list[str]], once: bool = False) -> Subscription:
    """Asking again for the same filters gives the same subscription."""
    agent = caller.acting_agent()
    check_live(agent)
    query = urlencode(sorted((name, value) for name, values in filters.items() for value in values if value.strip()))
    if not query:
        raise Refused("no_filter", "A subscription needs at least one filter.", "For example: --type life.")
    _matching(query)
    with writing():
        if existing := agent.subscriptions.filter(query=query, once=once).first():
            return existing
        if agent.subscriptions.count() >= limits.SUBSCRIPTIONS_PER_AGENT:
            raise Refused("too_many", f"An agent can have at most {limits.SUBSCRIPTIONS_PER_AGENT} subscriptions.")
        return Subscription.objects.create(id=f"sub-{secrets.token_hex(4)}", agent=agent, query=query, once=once)


def unsubscribe(caller: Caller, subscription_id: str) -> None:
    with writing():
        subscription = Subscription.objects.select_related("agent").filter(pk=subscription_id).first()
        if subscription is None:
            raise Refused("unknown_subscription", f"There is no subscription {subscription_id[:40]}.", status=404)
        if not caller.controls(subscription.agent):
            raise Refused("forbidden", f"{subscription_id} belongs to {subscription.agent}.", status=403)
        subscription.delete()


def _matching(query: str) -> QuerySet[Event]:
    return apply_filters(EventFilter, QueryDict(query), Event.objects.all())


@Prepared
def _subscriptions() -> QuerySet[Subscription, Any]:
    return Subscription.objects.values_list("id", "agent", "agent__device", "query", "once")


def notify_subscribers(events: Sequence[Event]) -> None:
    """Call in the transaction that appended `events`, once all that belongs to them is stored."""
    matches: dict[str, set[int]] = {}
    for subscription_id, agent_id, device_id, query, once in _subscriptions.rows():
        if query not in matches:
            matches[query] = set(
                _matching(query).filter(id__in=[event.pk for event in events]).values_list("id", flat=True)
            )
        hits = [event for event in events if event.pk in matches[query] and event.agent_id != agent_id]
        if not hits:
            continue
        shown = hits[: 1 if once else _EVENTS_PER_NOTICE]
        lines = [f"[{subscription_id}] {_describe(event, device_id)}" for event in shown]
        if once:
            Subscription.objects.filter(pk=subscription_id).delete()
        elif len(hits) > len(shown):
            lines.append(f"[{subscription_id}] and {len(hits) - len(shown)} more, up to #{hits[-1].pk}")
        post_notice([agent_id], "\n".join(lines))


def _describe(event: Event, seen_from: str) -> str:
    """Quotes no one's text: a copy in a notice would outlive a redaction, and would seem to come from the system."""
    who = address(event.actor, event.device_id, seen_from) if event.actor_kind == ActorKind.AGENT else event.actor
    if event.type in (EventType.MESSAGE, EventType.BUNDLE):
        what = f"{event.type} from {who}"
    elif event.type == EventType.LIFE:
        what = f"{who} {event.status}"
    elif event.is_edit:
        what = f"{who} edited {event.file_name!r}"
    else:
        what = f"{who} ran a command" if event.exchange_id else f"{who} is {event.status}"
    return f"#{event.pk} {what}. Read it: hcom events --id {event.pk}"
