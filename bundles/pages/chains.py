"""A bundle among its ancestors, its descendants and their branches, with what each step changed."""

from collections import defaultdict

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from bundles.selectors.bundles import find_bundle
from bundles.selectors.cards import Card
from bundles.selectors.chains import family_of
from bundles.selectors.file_changes import changes_by_step
from messaging.callers import Caller
from messaging.lib.pages.base import page

# A file is added to a bundle or dropped from it, but created or deleted on disk.
_STATE_WORDS = {"only_in_new": "added", "only_in_old": "dropped", "added": "created", "removed": "deleted"}


@page
def chain(request: HttpRequest, caller: Caller, id: str) -> HttpResponse:
    found = find_bundle(id)
    steps, lineage, is_cut = family_of(found)
    nearest_first = sorted(steps, key=lambda step: (step["id"] != found.pk, abs(step["depth"] - found.depth)))
    changes = changes_by_step(nearest_first)
    children = defaultdict(list)
    # The line that leads to this bundle is drawn straight, and after it the line of the earliest children.
    for step in sorted(steps, key=lambda step: (step["id"] not in lineage, step["event_id"])):
        children[step["parent_id"]].append(step)
        step["changes"] = changes[step["id"]]
        for change in step["changes"].listed:
            change["word"] = _STATE_WORDS.get(change["state"], change["state"])
    top = min(steps, key=lambda step: step["depth"])
    context = {"bundle": found, "line": _line(top, children), "top": top, "is_cut": is_cut, "count": len(steps)}
    return render(request, "bundles/chain.html", context)


def _line(step: Card, children: dict[str, list[Card]]) -> list[Card]:
    """The step, its first child, that child's first child and so on. Other children start `branches`."""
    lines = [_line(child, children) for child in children[step["id"]]]
    step["branches"] = lines[1:]
    return [step, *lines[0]] if lines else [step]
