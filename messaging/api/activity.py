from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from hcom_cli.shared.wire.activity import ActivityJSON
from messaging.api.events import wait_field
from messaging.lib import wakeups
from messaging.lib.api.base import Endpoint
from messaging.lib.api.schema import documented
from messaging.selectors.activity import activity_of
from messaging.selectors.agents import find_agent


class _ActivityQuery(serializers.Serializer[Any]):
    wait = wait_field()
    cursor = serializers.RegexField(
        r"^[0-9]{1,9}(\.[0-9]{1,18}){3}$", default=None, help_text="From the last answer. Without it, the latest steps."
    )


class Activity(Endpoint):
    @documented("follow_agent", answer=ActivityJSON, query=_ActivityQuery)
    def get(self, request: Request, name: str) -> Response:
        """What an agent has said and done since the cursor. With `wait`, this waits for more."""
        query, agent = self.query(_ActivityQuery), find_agent(self.caller, name)
        if query["wait"]:
            wakeups.watch(request, wakeups.EVENTS, wakeups.transcript_key(agent.pk))
        found = activity_of(self.caller, agent, query["cursor"])
        if query["wait"] and not agent.stopped_at and found["cursor"] == query["cursor"]:
            wakeups.hold(request, wakeups.Hold(query["wait"]))
        return Response(found)
