import orjson
from django.db import connection
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from hcom_cli.shared import __version__
from hcom_cli.shared.wire.agents import AgentJSON, ServerJSON, ShareJSON
from messaging import limits
from messaging.api.projects import RepositoryBody
from messaging.filters import AgentFilter
from messaging.lib.api.base import Endpoint
from messaging.lib.api.fields import Body, Text
from messaging.lib.api.paging import PAGING_PARAMETERS, PageQuery, paginate
from messaging.lib.api.schema import documented
from messaging.lib.api.wire import to_json
from messaging.models import Agent, Status
from messaging.selectors.agent_lists import agents_matching
from messaging.selectors.agents import agents_to_present, find_agent, present_agent
from messaging.selectors.events import last_event_id
from messaging.services.agents import kill_agent, start_agent, stop_agent
from messaging.services.statuses import report_status
from messaging.services.stays import server_identity, share_session


class StartBody(Body):
    name = Text(required=False, allow_null=True, help_text="Left out, a name is made up.")
    tag = Text(required=False, allow_null=True, help_text="A prefix for the name.")
    parent = Text(required=False, allow_null=True, help_text="Makes it this agent's subagent.")  # type: ignore[assignment]
    is_worker = serializers.BooleanField(required=False, help_text="A runner drives it, in the background.")
    spawned_by = Text(required=False, allow_null=True, help_text="The agent of this device that may kill it.")
    role = Text(required=False, max_length=100, help_text="Goes into a subagent's made-up name.")
    tool = Text(required=False, max_length=32)
    directory = Text(required=False, max_length=4096)
    branch = Text(required=False, max_length=4096)
    project = Text(required=False, max_length=1000, help_text="Empty: none. Left out, it stays, or is `repository`'s.")
    repository = RepositoryBody(required=False)
    session_id = Text(required=False, max_length=128)
    take_over = serializers.BooleanField(required=False, help_text="Take the name from another live session.")
    stay = Text(required=False, max_length=33, help_text="Take up this stay, if a restore lost it. Else refuse.")


class StopBody(Body):
    reason = Text(required=False, max_length=500)
    stay = Text(required=False, max_length=33, help_text="Refuse if this stay has ended already.")


class StatusBody(Body):
    status = serializers.ChoiceField([status for status in Status.values if status != Status.STOPPED])
    context = Text(required=False, max_length=100)  # type: ignore[assignment]
    detail = Text(required=False, help_text="What it is doing or asking, or why its turn failed.")
    directory = Text(required=False, max_length=4096, help_text="Left out, it stays as it is.")
    branch = Text(required=False, max_length=4096, help_text="Left out, it stays as it is. Empty: it is on none.")
    expires_in = serializers.IntegerField(
        required=False, min_value=1, max_value=7 * 86400, help_text="Seconds until it counts as inactive (3600)."
    )
    wakeable = serializers.BooleanField(required=False, help_text="Whether mail starts a turn while it is idle.")
    session_id = Text(required=False, max_length=128)
    tool = Text(required=False, max_length=32)
    stay = Text(required=False, max_length=33, help_text="Refuse if this stay has ended.")


class ShareBody(Body):
    key = serializers.CharField(max_length=32, help_text="Made up when the session joins, and the same from then on.")
    stay = serializers.CharField(max_length=33, help_text="The agent's stay when the session joined.")
    session = serializers.CharField(max_length=64, help_text="A digest that stands for the session's file.")
    joined_at = serializers.IntegerField(min_value=0, max_value=limits.LARGEST_ID, help_text="Its size on joining.")
    size = serializers.IntegerField(min_value=0, max_value=limits.LARGEST_ID, help_text="Measured before this call.")
    with_past = serializers.BooleanField(required=False, help_text="Whether a first joining gives all of it (true).")
    stay_outlasted = serializers.BooleanField(required=False, help_text="The session itself has ended the stay.")


class _AgentEndpoint(Endpoint):
    def present(self, agent: Agent) -> AgentJSON:
        return present_agent(agents_to_present().get(pk=agent.pk), self.caller)


class Agents(_AgentEndpoint):
    @documented("start_agent", body=StartBody, answer=AgentJSON, status=201, idempotent=True)
    def post(self, request: Request) -> Response:
        """Start an agent on this device. A stopped name comes back with its unread mail."""
        fields = self.body(StartBody)
        return self.created(lambda: orjson.loads(to_json(self.present(start_agent(self.caller, **fields)))))

    @documented("list_agents", page_of=AgentJSON, query=PageQuery, filters=AgentFilter)
    def get(self, request: Request) -> Response:
        """Agents on every device, in the order in which they first started."""
        agents = agents_matching(request.query_params, PAGING_PARAMETERS)
        page = paginate(request, agents, self.query(PageQuery, only=False))
        return Response(page.showing([present_agent(agent, self.caller) for agent in page.rows]))


class AgentDetail(_AgentEndpoint):
    @documented("get_agent", answer=AgentJSON)
    def get(self, request: Request, name: str) -> Response:
        """One agent, by name or name:DEVICE."""
        return Response(self.present(find_agent(self.caller, name)))


class AgentStop(_AgentEndpoint):
    @documented("stop_agent", body=StopBody, answer=AgentJSON)
    def post(self, request: Request, name: str) -> Response:
        """Stop an agent and its subagents. Their unread mail is kept."""
        return Response(self.present(stop_agent(self.caller, name, **self.body(StopBody))))


class AgentKill(_AgentEndpoint):
    @documented("kill_agent", body=StopBody, answer=AgentJSON)
    def post(self, request: Request, name: str) -> Response:
        """Stop an agent whose process the caller is about to end. An agent may kill only what it spawned."""
        return Response(self.present(kill_agent(self.caller, name, **self.body(StopBody))))


class AgentStatus(Endpoint):
    @documented("report_status", body=StatusBody, status=204)
    def post(self, request: Request, name: str) -> Response:
        """Report what an agent is doing. Going idle or failing tells those who wait for its answer."""
        report_status(self.caller, name, **self.body(StatusBody))
        return Response(status=204)


class Shares(Endpoint):
    @documented("share_session", body=ShareBody, answer=ShareJSON)
    def post(self, request: Request, name: str) -> Response:
        """Ask which bytes of a session's file may be uploaded: those written while it was joined. Safe to repeat."""
        return Response(share_session(self.caller, find_agent(self.caller, name), **self.body(ShareBody)))


class ServerStatus(Endpoint):
    @documented("get_status", answer=ServerJSON)
    def get(self, request: Request) -> Response:
        """The server, and who it takes the caller to be."""
        identity = server_identity()
        status: ServerJSON = {
            "version": __version__,
            "server_id": identity.id,
            "restored_at": identity.restored_at,
            "database": connection.vendor,
            "device": self.caller.device_id,
            "agent": self.caller.agent.name if self.caller.agent else None,
            "last_event_id": last_event_id(),
        }
        return Response(status)
