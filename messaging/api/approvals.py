from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from hcom_cli.shared.wire.approvals import ApprovalJSON
from messaging import limits
from messaging.api.events import wait_field
from messaging.lib import wakeups
from messaging.lib.api.base import Endpoint
from messaging.lib.api.fields import Body, ListOf, Text
from messaging.lib.api.paging import PageQuery, paginate
from messaging.lib.api.schema import documented
from messaging.models import Approval
from messaging.selectors.approvals import find_approval, open_approvals, present_approval
from messaging.services import approvals


class OptionBody(Body):
    label = Text(min_length=1, max_length=1000)  # type: ignore[assignment]
    description = Text(default="")


class QuestionBody(Body):
    text = Text()
    options = ListOf(child=OptionBody(), default=list, max_length=limits.OPTIONS)
    multiple = serializers.BooleanField(default=False, help_text="Whether several options may be chosen.")


class AskBody(Body):
    kind = serializers.ChoiceField(Approval.Kind.values)
    title = Text(required=False, help_text="What the agent calls it.")
    text = Text(required=False, help_text="The whole command, diff, plan or input of a tool.")
    directory = Text(required=False, max_length=4096, help_text="Where a command would run.")
    questions = ListOf(child=QuestionBody(), required=False, max_length=limits.QUESTIONS)
    stay = Text(required=False, max_length=33, help_text="Refuse if this stay has ended.")


class ApproveBody(Body):
    answers = ListOf(
        child=ListOf(child=Text(), max_length=limits.OPTIONS + 1),
        required=False,
        max_length=limits.QUESTIONS,
        help_text="For each question, the labels of the chosen options, or words of your own.",
    )


class ReasonBody(Body):
    reason = Text(required=False, max_length=limits.ANSWER_LENGTH)


class _WaitQuery(serializers.Serializer[Any]):
    wait = wait_field()


class _ApprovalEndpoint(Endpoint):
    def showing(self, approval: Approval, status: int = 200) -> Response:
        return Response(present_approval(approval, self.caller.device_id), status=status)


class Approvals(_ApprovalEndpoint):
    @documented("ask_approval", body=AskBody, answer=ApprovalJSON, status=201, idempotent=True)
    def post(self, request: Request) -> Response:
        """Ask this device's person, as an agent. The agent is blocked until it is answered or withdrawn."""
        fields = self.body(AskBody)
        stay = fields.pop("stay", "")
        asking = approvals.screen_asking(self.caller, **fields)
        # Only the id is kept for a retry, or the text would outlast the approval.
        key = self.created(lambda: approvals.ask(self.caller, asking, stay).key).data
        return self.showing(find_approval(self.caller, key), 201)

    @documented("list_approvals", page_of=ApprovalJSON, query=PageQuery)
    def get(self, request: Request) -> Response:
        """The open approvals of this device, or of this account's devices, oldest first."""
        waiting = open_approvals(self.caller)
        page = paginate(request, waiting, self.query(PageQuery), size_of=lambda one: len(one.content["text"]))
        return Response(page.showing([present_approval(one, self.caller.device_id) for one in page.rows]))


class ApprovalDetail(_ApprovalEndpoint):
    @documented("get_approval", answer=ApprovalJSON, query=_WaitQuery)
    def get(self, request: Request, id: str) -> Response:
        """One approval. With `wait`, this waits until it has closed. Only the state `approved` means yes."""
        if wait := self.query(_WaitQuery)["wait"]:
            wakeups.watch(request, wakeups.approval_key(id.strip().lower()))
        approval = find_approval(self.caller, id)
        if wait and approval.state == Approval.State.OPEN:
            wakeups.hold(request, wakeups.Hold(wait))
        return self.showing(approval)


class Approve(_ApprovalEndpoint):
    @documented("approve", body=ApproveBody, answer=ApprovalJSON)
    def post(self, request: Request, id: str) -> Response:
        """Allow it, or answer its questions. For the device's own token as no agent, and the device's account."""
        return self.showing(approvals.approve(self.caller, id, **self.body(ApproveBody)))


class Deny(_ApprovalEndpoint):
    @documented("deny", body=ReasonBody, answer=ApprovalJSON)
    def post(self, request: Request, id: str) -> Response:
        """Refuse it. For those who may approve it. The first answer wins."""
        return self.showing(approvals.deny(self.caller, id, **self.body(ReasonBody)))


class Withdraw(_ApprovalEndpoint):
    @documented("withdraw_approval", body=ReasonBody, answer=ApprovalJSON)
    def post(self, request: Request, id: str) -> Response:
        """Say that no answer is needed any more. One that came first stands."""
        return self.showing(approvals.withdraw(self.caller, id, **self.body(ReasonBody)))
