"""Bundles, what one holds, and one saved file. A page loads only the part of a bundle that it shows."""

from itertools import groupby
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from bundles.filters import BundleFilter
from bundles.models import Bundle
from bundles.selectors.bundles import bundles_to_present, find_bundle, present_bundle
from bundles.selectors.cards import cards_of_events, child_cards, parent_card
from bundles.selectors.events import event_previews, missing_events
from bundles.selectors.exchanges import missing_exchanges, some_exchanges
from bundles.selectors.opening import opening_of
from bundles.selectors.saved_texts import file_previews, find_file, read_texts
from bundles.selectors.trees import tree_preview
from bundles.text.opening import TITLES, source_of
from messaging.callers import Caller
from messaging.filters import apply_filters
from messaging.lib.pages import paging
from messaging.lib.pages.base import page
from messaging.lib.pages.highlighting import source_html
from messaging.pages.agents import agent_tab_context
from messaging.selectors.agents import find_agent

_FILES, _EXCHANGES, _EVENTS, _CHILDREN = 25, 5, 25, 10
# The room for a bundle's files and diffs together. A file that does not fit has a page of its own.
_BYTES_ON_THE_PAGE = 24_000
_FILE_LINES = 300
_POINTS = 20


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


@page
def bundle(request: HttpRequest, caller: Caller, id: str) -> HttpResponse:
    found = find_bundle(id)
    context = {
        "bundle": present_bundle(found, caller.device_id),
        "checkout": found.checkout,
        "opening": _opening(found, caller),
        "tree": tree_preview(found),
        "parent": parent_card(found),
        "children": child_cards(found, _CHILDREN),
        "files": _files(request, found),
        "transcript": _transcript(request, found),
        "events": _events(request, found, caller),
    }
    return render(request, "bundles/bundle.html", context)


def _opening(bundle: Bundle, caller: Caller) -> list[dict[str, Any]]:
    """The latest points of each kind."""
    groups = []
    for kind, grouped in groupby(opening_of(bundle, caller.device_id), key=lambda point: point["kind"]):
        points = [{"text": point["text"], "source": source_of(point, bundle.transcript_of)} for point in grouped]
        hidden = max(0, len(points) - _POINTS)
        groups.append({"kind": kind, "title": TITLES[kind], "points": points[hidden:], "hidden": hidden})
    return groups


def _files(request: HttpRequest, bundle: Bundle) -> dict[str, Any]:
    part = paging.part(request, "files", bundle.file_count, _FILES)
    files = file_previews(bundle, part.items, _BYTES_ON_THE_PAGE)
    for file in files:
        if file["text"] is not None:
            file["html"] = source_html(file["text"], file["path"], marked=file["line_ranges"])
    return {"part": part, "shown": files}


def _transcript(request: HttpRequest, bundle: Bundle) -> dict[str, Any]:
    part = paging.part(request, "transcript", bundle.exchange_count, _EXCHANGES)
    return {"part": part, "shown": some_exchanges(bundle, part.items), "missing": missing_exchanges(bundle)}


def _events(request: HttpRequest, bundle: Bundle, caller: Caller) -> dict[str, Any]:
    part = paging.part(request, "events", bundle.event_count, _EVENTS)
    shown = event_previews(bundle, part.items, caller.device_id)
    return {"part": part, "shown": shown, "missing": missing_events(bundle)}


@page
def file(request: HttpRequest, caller: Caller, id: str, file_id: int) -> HttpResponse:
    found = find_bundle(id)
    shown = find_file(found, file_id)
    is_diff = "diff" in request.GET and shown["diff_sha256"] is not None
    sha256 = shown["diff_sha256" if is_diff else "saved_sha256"]
    lines = read_texts([sha256]).get(sha256, "").removesuffix("\n").split("\n")
    part = paging.part(request, "lines", len(lines), _FILE_LINES)
    text = "\n".join(lines[part.items]) + "\n"
    if is_diff:
        shown["diff"] = text
    else:
        shown["html"] = source_html(text, shown["path"], part.start + 1, shown["line_ranges"])
    return render(request, "bundles/file.html", {"bundle": found, "file": shown, "part": part})
