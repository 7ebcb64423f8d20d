"""What a bundle holds. Its page loads only the part that it shows, and all that it cuts has a page of its own."""

from itertools import groupby
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from bundles import limits
from bundles.models import Bundle
from bundles.pages.file_tree import file_tree_html, matching
from bundles.selectors.bundles import find_bundle, present_bundle
from bundles.selectors.cards import child_cards, parent_card
from bundles.selectors.commits import tree_outline
from bundles.selectors.events import event_previews, find_event, missing_events
from bundles.selectors.exchanges import exchange_positions, missing_exchanges, some_exchanges
from bundles.selectors.opening import opening_of
from bundles.selectors.saved_texts import file_names, file_previews
from bundles.text.opening import TITLES, source_of
from hcom_cli.shared.wire.openings import PointJSON
from messaging.callers import Caller
from messaging.lib.errors import Refused
from messaging.lib.pages import paging
from messaging.lib.pages.base import page
from messaging.lib.pages.highlighting import lines_of, source_html

_FILES, _EXCHANGES, _EVENTS, _COMMITS, _CHILDREN = 25, 5, 25, 25, 10
# The room for a bundle's files and diffs together. A file that does not fit has a page of its own.
_BYTES_ON_THE_PAGE = 24_000
_POINTS, _POINTS_ON_THEIR_PAGE = 20, 50
_POINT_LENGTHS = {"words": 1000, "todos": 4000, "failure": 4000}
_OTHER_POINT_LENGTH = 8000


@page
def bundle(request: HttpRequest, caller: Caller, id: str) -> HttpResponse:
    found = find_bundle(id)
    context = {
        "bundle": present_bundle(found, caller.device_id),
        "checkout": found.checkout,
        "opening": _short_opening(found, caller),
        "tree": _tree(request, found),
        "parent": parent_card(found),
        "children": child_cards(found, _CHILDREN),
        "files": _files(request, found),
        "transcript": _transcript(request, found),
        "events": _events(request, found, caller),
    }
    return render(request, "bundles/bundle.html", context)


def _groups(points: list[PointJSON], bundle: Bundle) -> list[dict[str, Any]]:
    return [
        {
            "kind": kind,
            "title": TITLES[kind],
            "length": limits.BUNDLE_BYTES,
            "points": [{"text": point["text"], "source": source_of(point, bundle.transcript_of)} for point in grouped],
        }
        for kind, grouped in groupby(points, key=lambda point: point["kind"])
    ]


def _short_opening(bundle: Bundle, caller: Caller) -> list[dict[str, Any]]:
    """The latest points of each kind."""
    groups = _groups(opening_of(bundle, caller.device_id), bundle)
    for group in groups:
        length, points = _POINT_LENGTHS.get(group["kind"], _OTHER_POINT_LENGTH), group["points"][-_POINTS:]
        group |= {"length": length, "points": points, "hidden": len(group["points"]) - len(points)}
        group["is_cut"] = any(len(point["text"]) > length for point in points)
    return groups


def _tree(request: HttpRequest, bundle: Bundle) -> dict[str, Any] | None:
    if not (tree := tree_outline(bundle)):
        return None
    part = paging.part(request, "commits", len(tree["steps"]), _COMMITS)
    return {"summary": tree["summary"], "part": part, "shown": tree["steps"][part.items]}


def _files(request: HttpRequest, bundle: Bundle) -> dict[str, Any]:
    names = matching(file_names(bundle), request.GET.get("find", ""))
    part = paging.part(request, "files", len(names), _FILES)
    files = file_previews([name.id for name in names[part.items]], _BYTES_ON_THE_PAGE)
    for file in files:
        file["address"] = address = reverse("bundle-file", args=[bundle.pk, file["id"]])
        if file["text"] is not None:
            file["html"] = source_html(
                lines_of(file["text"]), file["path"], marked=file["line_ranges"], address=address
            )
    return {"part": part, "shown": files, "tree": file_tree_html(bundle, names)}


def _transcript(request: HttpRequest, bundle: Bundle) -> dict[str, Any]:
    part = paging.part(request, "transcript", bundle.exchange_count, _EXCHANGES)
    return {"part": part, "shown": some_exchanges(bundle, part.items), "missing": missing_exchanges(bundle)}


def _events(request: HttpRequest, bundle: Bundle, caller: Caller) -> dict[str, Any]:
    part = paging.part(request, "events", bundle.event_count, _EVENTS)
    shown = event_previews(bundle, part.items, caller.device_id)
    return {"part": part, "shown": shown, "missing": missing_events(bundle)}


@page
def opening(request: HttpRequest, caller: Caller, id: str) -> HttpResponse:
    found = find_bundle(id)
    points = opening_of(found, caller.device_id)
    part = paging.part(request, "points", len(points), _POINTS_ON_THEIR_PAGE)
    context = {"bundle": found, "opening": _groups(points[part.items], found), "part": part}
    return render(request, "bundles/opening.html", context)


@page
def exchange(request: HttpRequest, caller: Caller, id: str, position: int) -> HttpResponse:
    found = find_bundle(id)
    if position not in (positions := exchange_positions(found)):
        raise Refused("unknown_exchange", f"{found.pk} has no exchange {position}.", status=404)
    place = positions.index(position)
    before, _, after = [None, *positions, None][place : place + 3]
    [shown] = some_exchanges(found, slice(place, place + 1))
    context = {"bundle": found, "exchange": shown, "place": place + 1, "before": before, "after": after}
    return render(request, "bundles/exchange.html", context)


@page
def event(request: HttpRequest, caller: Caller, id: str, event_id: int) -> HttpResponse:
    found = find_bundle(id)
    context = {"bundle": found, "event": find_event(found, event_id, caller.device_id)}
    return render(request, "bundles/event.html", context)
