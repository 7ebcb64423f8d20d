from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from hcom_cli.shared.wire.events import SubscriptionJSON
from messaging.lib.api.base import Endpoint
from messaging.lib.api.fields import Body, DictOf, ListOf, Text
from messaging.lib.api.schema import documented
from messaging.selectors.subscriptions import all_subscriptions, present_subscription
from messaging.services.subscriptions import subscribe, unsubscribe


class SubscribeBody(Body):
    filters = DictOf(child=ListOf(child=Text()), help_text='The filters of `events/`, such as {"type": ["life"]}.')
    once = serializers.BooleanField(required=False, help_text="End it after the first notice.")


class Subscriptions(Endpoint):
    @documented("subscribe", body=SubscribeBody, answer=SubscriptionJSON, status=201, idempotent=True)
    def post(self, request: Request) -> Response:
        """Get a system message for each event that matches, until the agent stops."""
        fields = self.body(SubscribeBody)
        return self.created(lambda: present_subscription(subscribe(self.caller, **fields), self.caller.device_id))

    @documented("list_subscriptions", page_of=SubscriptionJSON)
    def get(self, request: Request) -> Response:
        """Every agent's subscriptions, in one page."""
        self.query(serializers.Serializer)
        results = [present_subscription(row, self.caller.device_id) for row in all_subscriptions()]
        return Response({"results": results, "next": None})


class SubscriptionDetail(Endpoint):
    @documented("unsubscribe", status=204)
    def delete(self, request: Request, id: str) -> Response:
        """End a subscription."""
        unsubscribe(self.caller, id)
        return Response(status=204)
