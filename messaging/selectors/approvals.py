from django.db.models import QuerySet

from hcom_cli.shared.wire.approvals import ApprovalJSON
from messaging.callers import Caller, address
from messaging.lib.api.wire import to_json
from messaging.lib.errors import Refused
from messaging.models import Agent, Approval
from messaging.secrets.masking import MASK
from messaging.selectors.accounts import devices_of
from messaging.selectors.messages import REDACTION_MARK


def open_approvals_of(agent: Agent) -> QuerySet[Approval]:
    return Approval.objects.filter(agent=agent, closing_event=None).order_by("id")


def open_approvals(caller: Caller) -> QuerySet[Approval]:
    return _visible_to(caller).filter(closing_event=None).order_by("id")


def find_approval(caller: Caller, key: str) -> Approval:
    key = key.strip().lower()
    if approval := _visible_to(caller).filter(key=key).first():
        return approval
    if device_id := Approval.objects.filter(key=key).values_list("agent__device", flat=True).first():
        hint = f"On the server, `hcom-server assign {device_id} ACCOUNT` says whose it is." if caller.user else ""
        raise Refused("forbidden", f"Approval {key} is for the person of device {device_id} alone.", hint, 403)
    raise Refused("unknown_approval", f"There is no approval {key[:40]!r}.", "`hcom approvals` lists them.", 404)


def _visible_to(caller: Caller) -> QuerySet[Approval]:
    """An approval is masked less than the log is, so it is shown to its own device and that device's person alone."""
    approvals = Approval.objects.select_related("agent")
    if caller.user:
        return approvals.filter(agent__device__in=devices_of(caller.user))
    if caller.is_whole_device:
        return approvals.filter(agent__device=caller.device_id)
    return approvals.filter(agent=caller.only_agent_id)


def present_approval(approval: Approval, seen_from: str) -> ApprovalJSON:
    content, written = approval.content, to_json(approval.content).decode()
    return {
        "id": approval.key,
        "agent": address(approval.agent.name, approval.agent.device_id, seen_from),
        "kind": approval.kind,
        "summary": approval.summary,
        "title": content.get("title", ""),
        "text": content.get("text", ""),
        "directory": content.get("directory", ""),
        "questions": content.get("questions", []),
        "hidden": written.count(MASK) + written.count(REDACTION_MARK),
        "asked_at": approval.asked_at,
        "state": approval.state,
        "closed_by": approval.closed_by,
        "reason": approval.reason,
        "answers": approval.answers,
    }
