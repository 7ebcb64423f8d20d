from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from hcom_cli.shared.wire.notifications import DestinationJSON, TrialJSON
from hcomsite.notifications import destinations
from hcomsite.notifications.models import Kind
from messaging.lib.api.base import Endpoint
from messaging.lib.api.fields import Body, ListOf, Text
from messaging.lib.api.schema import documented


class DestinationBody(Body):
    url = Text(help_text="An Apprise URL. No call shows it again.")
    kinds = ListOf(child=Text(), required=False, help_text=f"Some of {', '.join(Kind.values)}. By default, all.")


class Destinations(Endpoint):
    @documented("add_notification_destination", body=DestinationBody, answer=DestinationJSON, status=201)
    def post(self, request: Request) -> Response:
        """Notify people through a service. Adding a URL again only sets its kinds, so this is safe to repeat."""
        return Response(destinations.add_destination(self.caller, **self.body(DestinationBody)), status=201)

    @documented("list_notification_destinations", page_of=DestinationJSON)
    def get(self, request: Request) -> Response:
        """Every destination, in one page. For the owner's device and staff, as are the other calls."""
        self.query(serializers.Serializer)
        return Response({"results": destinations.list_destinations(self.caller), "next": None})


class DestinationDetail(Endpoint):
    @documented("remove_notification_destination", status=204)
    def delete(self, request: Request, id: int) -> Response:
        """Remove a destination, and what it has yet to be sent."""
        destinations.remove_destination(self.caller, id)
        return Response(status=204)


class DestinationTrial(Endpoint):
    @documented("test_notification_destination", answer=TrialJSON)
    def post(self, request: Request, id: int) -> Response:
        """Send a test, and wait for the service's answer."""
        return Response(destinations.try_destination(self.caller, id))
