import orjson
from rest_framework.request import Request
from rest_framework.response import Response

from bundles.services.take_over import take_over
from hcom_cli.shared.wire.agents import AgentJSON
from messaging.api.agents import StartBody
from messaging.lib.api.base import Endpoint
from messaging.lib.api.fields import Body, Text
from messaging.lib.api.schema import documented
from messaging.lib.api.wire import to_json
from messaging.models import Agent
from messaging.selectors.agents import agents_to_present, present_agent
from messaging.services.take_over import agent_to_take_over


class TakeOverBody(Body):
    stay = Text(
        required=False, max_length=33, help_text="Its stay when the handoff was made. Refuse if it has another."
    )
    bundle = Text(required=False, max_length=80, help_text="The id of a handoff of the agent's work.")
    successor = StartBody(default=dict, help_text="The agent to start. It may have the same name.")


class TakeOver(Endpoint):
    @documented("check_take_over", answer=AgentJSON)
    def get(self, request: Request, name: str) -> Response:
        """The agent, if you may take it over: it is of your device, and is no subagent."""
        return Response(self.present(agent_to_take_over(self.caller, name)))

    @documented("take_over", body=TakeOverBody, answer=AgentJSON, status=201, idempotent=True)
    def post(self, request: Request, name: str) -> Response:
        """Stop an agent, and start a successor that has its unread mail, open requests and threads. All or nothing."""
        fields = self.body(TakeOverBody)
        return self.created(lambda: orjson.loads(to_json(self.present(take_over(self.caller, name, **fields)))))

    def present(self, agent: Agent) -> AgentJSON:
        return present_agent(agents_to_present().get(pk=agent.pk), self.caller)
