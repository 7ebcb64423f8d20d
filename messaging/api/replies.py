from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from hcom_cli.shared.wire.replies import RepliesJSON
from messaging.api.events import wait_field
from messaging.lib import wakeups
from messaging.lib.api.base import Endpoint
from messaging.lib.api.schema import documented
from messaging.selectors.replies import replies_to


class _RepliesQuery(serializers.Serializer[Any]):
    wait = wait_field()
    cursor = serializers.RegexField(r"^[0-9]{1,18}\.[0-9a-f]+$", default="0.0", help_text="From the last answer.")


class Replies(Endpoint):
    open_to_bots = True

    @documented("collect_replies", answer=RepliesJSON, query=_RepliesQuery)
    def get(self, request: Request, id: int) -> Response:
        """New replies, and who has yet to reply. With `wait`, this waits for a reply, a stop or a failure."""
        query = self.query(_RepliesQuery)
        if query["wait"]:
            wakeups.watch(request, wakeups.replies_key(id), wakeups.STOPS_AND_FAILURES)
        found = replies_to(self.caller, id, query["cursor"])
        if query["wait"] and found["silent"] and found["cursor"] == query["cursor"]:
            wakeups.hold(request, wakeups.Hold(query["wait"]))
        return Response(found)
