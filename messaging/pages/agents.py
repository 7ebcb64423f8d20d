"""The list of agents, and the tabs of one agent's page."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from messaging.callers import Caller
from messaging.lib.pages import paging
from messaging.lib.pages.base import page
from messaging.models import Agent
from messaging.selectors.agent_lists import agents_matching, agents_with_ids
from messaging.selectors.agents import find_agent
from messaging.selectors.messages import mail_for, messages_sent_by
from messaging.selectors.previews import messages_with_parents
from messaging.selectors.transcript_pages import exchange_summaries, find_exchange
from messaging.selectors.transcripts import transcript_of

_AGENTS_PER_PAGE, _EXCHANGES_PER_PAGE = 50, 15


@page
def agents(request: HttpRequest, caller: Caller) -> HttpResponse:
    window = paging.window(request, (agents_matching(request.GET, paging.PARAMETERS), "id"), size=_AGENTS_PER_PAGE)
    return render(request, "messaging/agents.html", {"agents": agents_with_ids(window.keys, caller), "window": window})


def agent_tab_context(caller: Caller, agent: Agent, tab: str) -> dict[str, Any]:
    """What messaging/agent/base.html shows around each tab."""
    [shown] = agents_with_ids([agent.pk], caller)
    facts = {"agent_id": agent.pk, "muted": agent.muted_through, "may_read_transcript": caller.controls(agent)}
    return {"agent": shown, "tab": tab, **facts}


@page
def messages(request: HttpRequest, caller: Caller, name: str) -> HttpResponse:
    found = find_agent(caller, name)
    window = paging.window(request, (messages_sent_by(found), "id"), (mail_for(found), "message_id"))
    context = {"window": window, "shown": messages_with_parents(window.keys, caller)}
    return render(request, "messaging/agent/messages.html", agent_tab_context(caller, found, "messages") | context)


@page
def transcript(request: HttpRequest, caller: Caller, name: str) -> HttpResponse:
    found = find_agent(caller, name)
    window = paging.window(request, (transcript_of(caller, found), "position"), size=_EXCHANGES_PER_PAGE)
    context = {"window": window, "exchanges": exchange_summaries(caller, found, window.keys)}
    return render(request, "messaging/agent/transcript.html", agent_tab_context(caller, found, "transcript") | context)


@page
def exchange(request: HttpRequest, caller: Caller, name: str, position: int) -> HttpResponse:
    found = find_agent(caller, name)
    exchange_id, shown, earlier, later = find_exchange(caller, found, position)
    context = {"exchange_id": exchange_id, "exchange": shown, "earlier": earlier, "later": later}
    return render(request, "messaging/agent/exchange.html", agent_tab_context(caller, found, "exchange") | context)
