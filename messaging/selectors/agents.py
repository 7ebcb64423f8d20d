import difflib

from django.db.models import Count, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce, Concat
from django.utils import timezone

from hcom_cli.shared.wire.agents import AgentJSON
from messaging.callers import Caller, address
from messaging.lib.errors import Refused
from messaging.models import Agent, Delivery


def agents_called(typed: str) -> list[Agent]:
    """The agents, stopped ones too, with this name (or name:DEVICE); failing that, with this name after their tag."""
    if "\0" in typed:
        return []
    name, _, device_id = typed.strip().removeprefix("@").lower().partition(":")
    agents = Agent.objects.filter(Q(device=device_id.upper()) if device_id else Q())
    return list(agents.filter(name=name)) or list(agents.filter(name=Concat("tag", Value(f"-{name}"))))


def find_agent(caller: Caller, typed: str) -> Agent:
    """The one agent that a caller means, preferring their own device and then live agents."""
    agents = agents_called(typed)
    agents = [agent for agent in agents if agent.device_id == caller.device_id] or agents
    agents = [agent for agent in agents if agent.stopped_at is None] or agents
    if not agents:
        raise Refused(
            "unknown_agent", f"No agent is named {typed[:80]!r}.", suggest_agent(typed, caller.device_id), 404
        )
    if len(agents) > 1:
        choices = ", ".join(sorted(map(str, agents)))
        raise Refused("ambiguous_agent", f"Several agents are named {typed}.", f"Choose from {choices}.")
    return agents[0]


def suggest_agent(typed: str, seen_from: str, mark: str = "") -> str:
    live = Agent.objects.filter(stopped_at=None).order_by("name").values_list("name", "device")
    addresses = {address(name, device_id, seen_from): name for name, device_id in live}
    if not addresses:
        return "No agent is running; `hcom start` starts one."
    wanted = typed.lower().lstrip("@=").partition(":")[0][:80]
    spellings = {part: shown for shown, name in addresses.items() for part in name.split("-")}
    spellings |= {name: shown for shown, name in addresses.items()}
    if near := difflib.get_close_matches(wanted, spellings, n=1, cutoff=0.5):
        return f"Did you mean {mark}{spellings[near[0]]}?"
    return f"Running: {', '.join(list(addresses)[:10])}{', …' if len(addresses) > 10 else ''}."


def agents_to_present() -> QuerySet[Agent]:
    unread = (
        Delivery.objects.filter(agent=OuterRef("pk"), queued=True).values("agent").annotate(n=Count("*")).values("n")
    )
    return Agent.objects.select_related("parent").annotate(unread_count=Coalesce(Subquery(unread), 0))


def present_agent(agent: Agent, caller: Caller) -> AgentJSON:
    """Takes an agent from `agents_to_present`."""
    return {
        "name": agent.name,
        "address": address(agent.name, agent.device_id, caller.device_id),
        "base_name": agent.base_name,
        "tag": agent.tag or None,
        "device": agent.device_id,
        "parent_name": agent.parent.name if agent.parent else None,
        "status": agent.status,
        "status_context": agent.status_context,
        "status_detail": agent.status_detail,
        "status_age_seconds": max(0, int((timezone.now() - agent.status_at).total_seconds())),
        "unread_count": agent.unread_count,  # type: ignore[attr-defined]
        "tool": agent.tool,
        "directory": agent.directory,
        "session_id": (agent.session_id or None) if caller.controls(agent) else None,
        "wakeable": agent.wakeable,
        "muted": agent.muted,
        "created_at": agent.created_at,
    }
