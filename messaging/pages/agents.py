from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from bundles.selectors.cards import bundle_window
from messaging.callers import Caller
from messaging.filters import AgentFilter, apply_filters
from messaging.lib.errors import Refused
from messaging.lib.pages import paging
from messaging.lib.pages.base import page
from messaging.models import Agent, Event, EventType
from messaging.selectors.agents import agents_to_present, find_agent, present_agent
from messaging.selectors.previews import full_messages
from messaging.selectors.transcripts import present_exchanges, transcript_of

_EXCHANGES = 15


@page
def agents(request: HttpRequest, caller: Caller) -> HttpResponse:
    rows = Agent.objects.all() if request.GET.get("status") else Agent.objects.filter(stopped_at=None)
    window = paging.window(request, (apply_filters(AgentFilter, request.GET, rows, paging.PARAMETERS), "id"), size=50)
    shown = agents_to_present().filter(id__in=window.keys).order_by("name")
    return render(
        request, "messaging/agents.html", {"agents": [present_agent(one, caller) for one in shown], "window": window}
    )


def _agent_page(request: HttpRequest, caller: Caller, agent: Agent, tab: str, **context: Any) -> HttpResponse:
    shown = present_agent(agents_to_present().get(pk=agent.pk), caller)
    about = {"agent": shown, "agent_id": agent.pk, "may_read_transcript": caller.controls(agent), "tab": tab}
    return render(
        request, "bundles/of_agent.html" if tab == "bundles" else f"messaging/agent/{tab}.html", {**about, **context}
    )


@page
def agent(request: HttpRequest, caller: Caller, name: str) -> HttpResponse:
    found = find_agent(caller, name)
    sent = Event.objects.filter(actor=found.name, type=EventType.MESSAGE, agent=found)
    window = paging.window(request, (sent, "id"), (found.deliveries.all(), "message_id"))
    return _agent_page(request, caller, found, "messages", window=window, shown=full_messages(window.keys, caller))


@page
def agent_bundles(request: HttpRequest, caller: Caller, name: str) -> HttpResponse:
    found = find_agent(caller, name)
    return _agent_page(request, caller, found, "bundles", **bundle_window(request, found.bundles.all()))


@page
def transcript(request: HttpRequest, caller: Caller, name: str) -> HttpResponse:
    found = find_agent(caller, name)
    rows = transcript_of(caller, found)
    window = paging.window(request, (rows, "position"), size=_EXCHANGES)
    exchanges = present_exchanges(rows.filter(position__in=window.keys).order_by("-position"), "normal")
    return _agent_page(request, caller, found, "transcript", window=window, exchanges=exchanges)


@page
def exchange(request: HttpRequest, caller: Caller, name: str, position: int) -> HttpResponse:
    found = find_agent(caller, name)
    near = transcript_of(caller, found).filter(position__gte=position - 1, position__lte=position + 1)
    by_position = {row.position: row for row in near}
    if position not in by_position:
        raise Refused("unknown_exchange", f"{found.name} has no exchange {position}.", status=404)
    [shown] = present_exchanges([by_position[position]])
    neighbours = {"earlier": by_position.get(position - 1), "later": by_position.get(position + 1)}
    return _agent_page(
        request, caller, found, "exchange", exchange=shown, exchange_id=by_position[position].pk, **neighbours
    )
