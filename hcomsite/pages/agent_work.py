"""The first tab of an agent's page: its work, as it happens."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from bundles.selectors.live_work import standing_now
from bundles.text.opening import TITLES
from messaging.callers import Caller
from messaging.lib.pages.base import page
from messaging.pages.agents import agent_tab_context
from messaging.selectors.activity import latest_events
from messaging.selectors.agent_lists import helpers_of
from messaging.selectors.agents import find_agent
from messaging.selectors.transcript_pages import latest_steps

_STEPS, _EVENTS, _HELPERS = 20, 15, 50


@page
def work(request: HttpRequest, caller: Caller, name: str) -> HttpResponse:
    agent = find_agent(caller, name)
    context: dict[str, Any] = {
        "helpers": helpers_of(agent, caller, _HELPERS),
        "events": latest_events(caller, agent, _EVENTS),
    }
    if caller.controls(agent):
        context["standing"] = [{**point, "title": TITLES[point["kind"]]} for point in standing_now(caller, agent)]
        context["exchange"], context["steps_skipped"] = latest_steps(caller, agent, _STEPS)
    return render(request, "messaging/agent/work.html", agent_tab_context(caller, agent, "work") | context)
