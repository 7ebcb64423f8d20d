from rest_framework.request import Request
from rest_framework.response import Response

from hcom_cli.shared.wire.brake import ReleasedJSON
from messaging.lib.api.base import Endpoint
from messaging.lib.api.schema import documented
from messaging.services.brake import hear_person, release


class Release(Endpoint):
    @documented("release_agent", answer=ReleasedJSON)
    def post(self, request: Request, name: str) -> Response:
        """Let the paused loops that an agent is in go on. For an account, or a device's own token as no agent."""
        return Response({"released": release(self.caller, name)})


class Prompted(Endpoint):
    @documented("report_prompt", answer=ReleasedJSON)
    def post(self, request: Request) -> Response:
        """Say that a person has typed a prompt to the agent, which starts its count of hops again."""
        return Response({"released": hear_person([self.caller.acting_agent().pk])})
