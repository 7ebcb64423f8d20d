"""Lists of agents, for the API and the pages."""

from collections.abc import Collection, Iterable

from django.db.models import F, QuerySet
from django.http import QueryDict

from hcom_cli.shared.wire.agents import AgentJSON
from messaging.callers import Caller, address
from messaging.filters import AgentFilter, apply_filters
from messaging.models import Agent, Thread
from messaging.selectors.agents import agents_to_present, present_agent


def agents_matching(query: QueryDict, ignore: Collection[str]) -> QuerySet[Agent]:
    """Stopped agents are left out, unless the query asks for a status."""
    agents = apply_filters(AgentFilter, query, agents_to_present(), ignore)
    return agents if query.get("status") else agents.filter(stopped_at=None)


def agents_with_ids(ids: Collection[int], caller: Caller) -> list[AgentJSON]:
    return _present(agents_to_present().filter(id__in=ids).order_by("name"), caller)


def live_agents(caller: Caller, count: int) -> list[AgentJSON]:
    return _present(agents_to_present().filter(stopped_at=None).order_by("name")[:count], caller)


def recently_stopped_agents(caller: Caller, count: int) -> list[AgentJSON]:
    return _present(agents_to_present().exclude(stopped_at=None).order_by("-stopped_at")[:count], caller)


def recently_active_members(thread: Thread, caller: Caller, count: int) -> list[AgentJSON]:
    members = agents_to_present().filter(threads=thread).order_by("-status_at")[:count]
    return _present(sorted(members, key=lambda agent: agent.name), caller)


def helpers_of(agent: Agent, caller: Caller, count: int) -> dict[str, list[AgentJSON]]:
    """The agent's subagents and workers: those that are live first, then the newest."""
    agents = agents_to_present().order_by(F("stopped_at").desc(nulls_first=True), "-id")
    return {
        "Subagents": _present(agents.filter(parent=agent)[:count], caller),
        "Workers": _present(agents.filter(spawned_by=agent)[:count], caller),
    }


def live_addresses(caller: Caller, count: int) -> list[str]:
    live = Agent.objects.filter(stopped_at=None).order_by("name").values_list("name", "device")[:count]
    return [address(name, device_id, caller.device_id) for name, device_id in live]


def _present(agents: Iterable[Agent], caller: Caller) -> list[AgentJSON]:
    return [present_agent(agent, caller) for agent in agents]
