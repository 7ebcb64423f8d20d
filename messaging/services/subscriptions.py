import secrets
from datetime import timedelta
from urllib.parse import urlencode

from django.db.models import Max, QuerySet
from django.http import QueryDict
from django.utils import timezone

from messaging import limits
from messaging.callers import Caller, check_live
from messaging.filters import EventFilter, apply_filters
from messaging.lib.errors import Refused
from messaging.lib.transactions import writing
from messaging.models import Event, Subscription
from messaging.selectors.events import last_event_id


def subscribe(caller: Caller, *, filters: dict[str, list[str]], once: bool = False) -> Subscription:
    """Asking again for the same filters gives the same subscription."""
    agent = caller.acting_agent()
    check_live(agent)
    query = urlencode(sorted((name, value) for name, values in filters.items() for value in values if value.strip()))
    if not query:
        raise Refused("no_filter", "A subscription needs at least one filter.", "For example: --type life.")
    events_matching(query)
    with writing():
        if existing := agent.subscriptions.filter(query=query, once=once).first():
            return existing
        if agent.subscriptions.count() >= limits.SUBSCRIPTIONS_PER_AGENT:
            raise Refused("too_many", f"An agent can have at most {limits.SUBSCRIPTIONS_PER_AGENT} subscriptions.")
        # Later than all the others whatever the clock says, since by this the reader sees that there is a new one.
        newest = Subscription.objects.aggregate(at=Max("created_at"))["at"]
        return agent.subscriptions.create(
            id=f"sub-{secrets.token_hex(4)}",
            query=query,
            once=once,
            heard_until=last_event_id(),
            created_at=max(timezone.now(), newest + timedelta.resolution) if newest else timezone.now(),
        )


def unsubscribe(caller: Caller, subscription_id: str) -> None:
    with writing():
        subscription = Subscription.objects.select_related("agent").filter(pk=subscription_id).first()
        if subscription is None:
            raise Refused("unknown_subscription", f"There is no subscription {subscription_id[:40]}.", status=404)
        if not caller.controls(subscription.agent):
            raise Refused("forbidden", f"{subscription_id} belongs to {subscription.agent}.", status=403)
        subscription.delete()


def events_matching(query: str) -> QuerySet[Event]:
    return apply_filters(EventFilter, QueryDict(query), Event.objects.all())
