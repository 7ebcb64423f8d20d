"""A bundle among its relatives, with what each step changed; and one file along its chain."""

from collections import defaultdict
from itertools import islice

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from bundles.pages.change_rows import change_rows, step_address
from bundles.selectors.bundles import find_bundle
from bundles.selectors.cards import Card, cards_by_id
from bundles.selectors.chains import family_of
from bundles.selectors.file_changes import Change, changes_by_step, history_of
from messaging.callers import Caller
from messaging.lib.errors import Refused
from messaging.lib.pages import paging
from messaging.lib.pages.base import page

_CHANGES_LISTED, _CHANGES_ON_THE_PAGE = 20, 100
_STEPS = 10


@page
def chain(request: HttpRequest, caller: Caller, id: str) -> HttpResponse:
    found = find_bundle(id)
    steps, lineage, is_cut = family_of(found)
    _add_changes(_nearest_first(steps, lineage))
    children = defaultdict(list)
    # The line that leads to this bundle is drawn straight, and after it the line of the earliest children.
    for step in sorted(steps, key=lambda step: (step["id"] not in lineage, step["event_id"])):
        children[step["parent_id"]].append(step)
    top = min(steps, key=lambda step: step["depth"])
    context = {"bundle": found, "line": _line(top, children), "top": top, "is_cut": is_cut, "count": len(steps)}
    return render(request, "bundles/chain.html", context)


def _nearest_first(steps: list[Card], lineage: list[str]) -> list[Card]:
    """By the number of steps between each and the bundle that `lineage` starts with."""
    distance = {id: number for number, id in enumerate(lineage)}
    for step in sorted(steps, key=lambda step: step["depth"]):
        if step["id"] not in distance:
            distance[step["id"]] = distance[step["parent_id"]] + 1
    return sorted(steps, key=lambda step: distance[step["id"]])


def _add_changes(steps: list[Card]) -> None:
    by_step = changes_by_step(steps)
    compared = steps[: len(by_step)]
    listed: list[Change] = []
    for step in compared:
        changed = [change for change in by_step[step["id"]] if change.state != "unchanged"]
        shown = changed[: min(_CHANGES_LISTED, _CHANGES_ON_THE_PAGE - len(listed))]
        listed += shown
        unchanged = len(by_step[step["id"]]) - len(changed)
        step |= {"compared": True, "listed": len(shown), "more": len(changed) - len(shown), "unchanged": unchanged}
    rows = iter(change_rows(listed, step_address))
    for step in compared:
        step["changes"] = list(islice(rows, step["listed"]))


@page
def history(request: HttpRequest, caller: Caller, id: str) -> HttpResponse:
    found, path = find_bundle(id), request.GET.get("path", "")
    if not (changes := history_of(found, path)):
        raise Refused("unknown_file", f"No bundle in the chain of {found.pk} has the file {path[:200]!r}.", status=404)
    part = paging.part(request, "steps", len(changes), _STEPS)
    ids = [change.sides[-1]["bundle_id"] for change in changes[part.items]]
    cards = cards_by_id(ids)
    steps = [(cards[id], row) for id, row in zip(ids, change_rows(changes[part.items], step_address), strict=True)]
    return render(request, "bundles/history.html", {"bundle": found, "path": path, "steps": steps, "part": part})


def _line(step: Card, children: dict[str, list[Card]]) -> list[Card]:
    """The step, its first child, that child's first child and so on. Other children start `branches`."""
    lines = [_line(child, children) for child in children[step["id"]]]
    step["branches"] = lines[1:]
    return [step, *lines[0]] if lines else [step]
