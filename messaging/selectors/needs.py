"""What waits for a person. A kind is a function in `_KINDS`, and a template in messaging/needs/."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Q

from messaging.callers import Caller
from messaging.models import Agent, Approval, Status
from messaging.selectors.accounts import devices_of
from messaging.selectors.agents import agents_to_present, present_agent
from messaging.selectors.approvals import open_approvals, present_approval
from messaging.selectors.messages import mail_for
from messaging.selectors.paused import paused_loops
from messaging.selectors.previews import message_previews

_MOST_OF_A_KIND = 25
_REQUEST_LENGTH = 2000
_TOOL_NAME = re.compile(r"[a-z][a-z0-9-]*")


class Need(NamedTuple):
    kind: str
    # The same for as long as it is the same need, and never that of another.
    key: str
    facts: dict[str, Any]


class Needs(NamedTuple):
    shown: list[Need]
    has_more: bool


def needs_of(caller: Caller) -> Needs:
    """By kind, the most pressing first, and then the oldest first."""
    kinds = [list(find(caller, _MOST_OF_A_KIND + 1)) for find in _KINDS]
    shown = [need for kind in kinds for need in kind[:_MOST_OF_A_KIND]]
    return Needs(shown, has_more=len(shown) < sum(map(len, kinds)))


def approval_need(approval: Approval, caller: Caller) -> Need:
    return Need("approval", approval.key, {"approval": present_approval(approval, caller.device_id)})


def _approvals(caller: Caller, limit: int) -> Iterator[Need]:
    return (approval_need(approval, caller) for approval in open_approvals(caller)[:limit])


def _requests(caller: Caller, limit: int) -> Iterator[Need]:
    ids = mail_for(None).filter(awaits_answer=True).order_by("message_id").values_list("message_id", flat=True)
    for event_id, message in message_previews(list(ids[:limit]), caller, _REQUEST_LENGTH).items():
        yield Need("request", str(event_id), {"message": message})


def _stuck_agents(caller: Caller, limit: int) -> Iterator[Need]:
    """On this person's devices, and on those that are nobody's. An approval that they can answer is listed as that."""
    assert caller.user
    is_theirs = Q(device__in=devices_of(caller.user))
    asks = Exists(Approval.objects.filter(agent=OuterRef("pk"), closing_event=None))
    stuck = agents_to_present().filter(stopped_at=None, status__in=(Status.BLOCKED, Status.FAILED))
    stuck = stuck.filter((is_theirs & ~asks) | Q(device__account=None, device__is_owner=False))
    for agent in stuck.order_by("status_at")[:limit]:
        shown = present_agent(agent, caller)
        facts = {"agent": shown, "agent_id": agent.pk, "since": agent.status_at}
        facts["take_over"] = take_over_command(agent, shown["address"])
        yield Need(agent.status, f"{agent.pk}-{agent.status_at:%Y%m%d%H%M%S%f}", facts)


def _paused_loops(caller: Caller, limit: int) -> Iterator[Need]:
    return (Need("paused", str(loop.chain), {"loop": loop}) for loop in paused_loops(caller, limit))


def take_over_command(agent: Agent | None, name: str) -> str:
    """An agent names its own tool, and the reader may paste this into a shell."""
    return f"hcom {agent.tool if agent and _TOOL_NAME.fullmatch(agent.tool) else 'TOOL'} --take-over {name}"


_KINDS = (_approvals, _requests, _stuck_agents, _paused_loops)
