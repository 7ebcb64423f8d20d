import difflib
from typing import Any

from django.db import DEFAULT_DB_ALIAS
from django.db.models import Count, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce, Concat
from django.utils import timezone

from hcom_cli.shared.wire.agents import AgentJSON
from messaging.callers import Caller, address
from messaging.lib.errors import Refused
from messaging.lib.statements import Prepared
from messaging.models import Agent, Delivery

_AGENT_FIELDS = [field.attname for field in Agent._meta.concrete_fields]


def split_address(typed: str) -> tuple[str, str]:
    """The name and the device's id in `luna`, `@luna` or `luna:BOXE`. The id may be empty."""
    name, _, device_id = typed.strip().removeprefix("@").partition(":")
    return name, device_id.upper()


def agents_called(typed: str) -> list[Agent]:
    """The agents, stopped ones too, with this name (or name:DEVICE); failing that, with this name after their tag."""
    if "\0" in typed:
        return []
    name, device_id = split_address(typed.lower())
    agents = Agent.objects.filter(device=device_id) if device_id else Agent.objects.all()
    return list(agents.filter(name=name)) or list(agents.filter(name=Concat("tag", Value(f"-{name}"))))


def written_by(typed: str, name_field: str, device_field: str) -> Q:
    """For rows that keep their author's name, which may also be a person's or a bot's."""
    name, device_id = split_address(typed)
    has_name = Q((f"{name_field}__in", {name, *(agent.name for agent in agents_called(typed))}))
    return has_name & Q((device_field, device_id)) if device_id else has_name


def find_agent(caller: Caller, typed: str) -> Agent:
    """The one agent that a caller means, preferring their own device and then live agents."""
    agents = agents_called(typed)
    return _only_one(
        [agent for agent in agents if agent.device_id == caller.device_id] or agents, typed, caller.device_id
    )


def controlled_agent(caller: Caller, typed: str) -> Agent:
    agent = find_agent(caller, typed)
    if not caller.controls(agent):
        raise Refused("forbidden", f"This credential cannot act for {agent}.", status=403)
    return agent


@Prepared
def _agent_named(device_id: Any, name: Any) -> QuerySet[Agent, Any]:
    return Agent.objects.filter(device=device_id, name=name).values_list(*_AGENT_FIELDS)


def find_own_agent(device_id: str, typed: str) -> Agent:
    """`find_agent`, for one that the device means to act as."""
    # A short cut for the full name, which nearly every request of an agent gives.
    if "\0" not in typed and (rows := _agent_named.rows(device_id, typed.lower())):
        return Agent.from_db(DEFAULT_DB_ALIAS, _AGENT_FIELDS, rows[0])
    agents = agents_called(typed)
    own = [agent for agent in agents if agent.device_id == device_id]
    if agents and not own:
        raise Refused("forbidden", f"{typed} belongs to another device.", "Run this on that device.", 403)
    if not own:
        hint = f"`hcom start --as NAME` starts one. {suggest_agent(typed, device_id)}"
        raise Refused("unknown_agent", f"No agent is named {typed[:80]!r} on this device.", hint, 404)
    return _only_one(own, typed, device_id)


def _only_one(agents: list[Agent], typed: str, seen_from: str) -> Agent:
    agents = [agent for agent in agents if agent.stopped_at is None] or agents
    if not agents:
        raise Refused("unknown_agent", f"No agent is named {typed[:80]!r}.", suggest_agent(typed, seen_from), 404)
    if len(agents) > 1:
        choices = ", ".join(sorted(map(str, agents)))
        raise Refused("ambiguous_agent", f"Several agents are named {typed}.", f"Choose from {choices}.")
    return agents[0]


def suggest_agent(typed: str, seen_from: str, mark: str = "") -> str:
    live = Agent.objects.filter(stopped_at=None).order_by("name").values_list("name", "device")
    addresses = {address(name, device_id, seen_from): name for name, device_id in live}
    if not addresses:
        return "No agent is running; `hcom start` starts one."
    wanted = split_address(typed)[0].lower()[:80]
    spellings = {part: shown for shown, name in addresses.items() for part in name.split("-")}
    spellings |= {name: shown for shown, name in addresses.items()}
    if near := difflib.get_close_matches(wanted, spellings, n=1, cutoff=0.5):
        return f"Did you mean {mark}{spellings[near[0]]}?"
    return f"Running: {', '.join(list(addresses)[:10])}{', …' if len(addresses) > 10 else ''}."


def agents_to_present() -> QuerySet[Agent]:
    unread = (
        Delivery.objects.filter(agent=OuterRef("pk"), queued=True).values("agent").annotate(n=Count("*")).values("n")
    )
    return Agent.objects.select_related("parent", "spawned_by", "project").annotate(
        unread_count=Coalesce(Subquery(unread), 0), paused_count=Coalesce(Subquery(unread.filter(paused=True)), 0)
    )


def present_agent(agent: Agent, caller: Caller) -> AgentJSON:
    """Takes an agent from `agents_to_present`."""
    return {
        "name": agent.name,
        "address": address(agent.name, agent.device_id, caller.device_id),
        "base_name": agent.base_name,
        "tag": agent.tag or None,
        "device": agent.device_id,
        "parent_name": agent.parent.name if agent.parent else None,
        "is_worker": agent.is_worker,
        "spawned_by": agent.spawned_by.name if agent.spawned_by else None,
        "status": agent.status,
        "status_context": agent.status_context,
        "status_detail": agent.status_detail,
        "status_age_seconds": max(0, int((timezone.now() - agent.status_at).total_seconds())),
        "unread_count": agent.unread_count,  # type: ignore[attr-defined]
        "paused_count": agent.paused_count,  # type: ignore[attr-defined]
        "project": agent.project.name if agent.project else None,
        "tool": agent.tool,
        "directory": agent.directory,
        "branch": agent.branch,
        "session_id": (agent.session_id or None) if caller.controls(agent) else None,
        "stay": (agent.stay or None) if caller.controls(agent) else None,
        "wakeable": agent.wakeable,
        "muted": agent.muted_through is not None,
        "created_at": agent.created_at,
    }
