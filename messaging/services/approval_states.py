"""Closing approvals. It is apart from asking and answering because stops and statuses close them too."""

from messaging.callers import Author
from messaging.lib.wakeups import approval_key
from messaging.models import Agent, Approval, Event, EventType
from messaging.selectors.approvals import open_approvals_of
from messaging.services.log import append_events


def log_approval(approval: Approval, action: str, **facts: object) -> Event:
    data = {"approval": approval.key, "detail": approval.summary, **facts}
    event = Author.of_agent(approval.agent).event(EventType.LIFE, status=action, data=data)
    append_events([event], also_wake=[approval_key(approval.key)])
    return event


def close_approval(approval: Approval, state: str, by: str, reason: str = "") -> None:
    """Call inside `writing()`, with an approval that is open."""
    answers = {"answers": approval.answers} if approval.answers else {}
    approval.closing_event = log_approval(approval, state, by=by, reason=reason, **answers)
    approval.state, approval.closed_by, approval.reason, approval.content = state, by, reason, {}
    approval.save()


def withdraw_all(agent: Agent, reason: str) -> None:
    """Call inside `writing()`."""
    for approval in open_approvals_of(agent).defer("content"):
        close_approval(approval, Approval.State.WITHDRAWN, agent.name, reason)
