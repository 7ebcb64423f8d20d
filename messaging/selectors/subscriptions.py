from urllib.parse import parse_qs

from django.db.models import QuerySet

from hcom_cli.shared.wire.events import SubscriptionJSON
from messaging.callers import address
from messaging.models import Subscription


def all_subscriptions() -> QuerySet[Subscription]:
    return Subscription.objects.select_related("agent").order_by("created_at")


def present_subscription(subscription: Subscription, seen_from: str) -> SubscriptionJSON:
    return {
        "id": subscription.id,
        "agent": address(subscription.agent.name, subscription.agent.device_id, seen_from),
        "filters": parse_qs(subscription.query),
        "once": subscription.once,
    }
