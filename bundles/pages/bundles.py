"""Lists of bundles."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from bundles.filters import BundleFilter
from bundles.models import Bundle
from bundles.selectors.bundles import bundles_to_present
from bundles.selectors.cards import cards_of_events
from messaging.callers import Caller
from messaging.filters import apply_filters
from messaging.lib.pages import paging
from messaging.lib.pages.base import page
from messaging.pages.agents import agent_tab_context
from messaging.selectors.agents import find_agent


@page
def bundles(request: HttpRequest, caller: Caller) -> HttpResponse:
    rows = apply_filters(BundleFilter, request.GET, bundles_to_present(), ignore=paging.PARAMETERS)
    return render(request, "bundles/bundles.html", _list_context(request, rows))


@page
def bundles_of_agent(request: HttpRequest, caller: Caller, name: str) -> HttpResponse:
    agent = find_agent(caller, name)
    context = agent_tab_context(caller, agent, "bundles") | _list_context(request, agent.bundles.all())
    return render(request, "bundles/of_agent.html", context)


def _list_context(request: HttpRequest, rows: QuerySet[Bundle]) -> dict[str, Any]:
    window = paging.window(request, (rows, "event_id"))
    return {"window": window, "bundles": cards_of_events(window.keys)}
