from urllib.parse import parse_qs

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from hcom_cli.shared.wire.events import SubscriptionJSON
from messaging.callers import address
from messaging.lib.api.base import Endpoint
from messaging.lib.api.fields import Body, DictOf, ListOf, Text
from messaging.lib.api.schema import documented
from messaging.models import Subscription
from messaging.services.subscriptions import subscribe, unsubscribe


class SubscribeBody(Body):
    filters = DictOf(child=ListOf(child=Text()), help_text='The filters of `events/`, such as {"type": ["life"]}.')
    once = serializers.BooleanField(required=False, help_text="End it after the first notice.")


def _present(subscription: Subscription, seen_from: str) -> SubscriptionJSON:
    return {
        "id": subscription.id,
        "agent": address(subscription.agent.name, subscription.agent.device_id, seen_from),
        "filters": parse_qs(subscription.query),
        "once": subscription.once,
    }


class Subscriptions(Endpoint):
    @documented("subscribe", body=SubscribeBody, answer=SubscriptionJSON, status=201, idempotent=True)
    def post(self, request: Request) -> Response:
        """Get a system message for each event that matches, until the agent stops."""
        fields = self.body(SubscribeBody)
        return self.created(lambda: _present(subscribe(self.caller, **fields), self.caller.device_id))

    @documented("list_subscriptions", page_of=SubscriptionJSON)
    def get(self, request: Request) -> Response:
        """Every agent's subscriptions, in one page."""
        self.query(serializers.Serializer)
        subscriptions = Subscription.objects.select_related("agent").order_by("created_at")
        return Response({"results": [_present(row, self.caller.device_id) for row in subscriptions], "next": None})


class SubscriptionDetail(Endpoint):
    @documented("unsubscribe", status=204)
    def delete(self, request: Request, id: str) -> Response:
        """End a subscription."""
        unsubscribe(self.caller, id)
        return Response(status=204)
