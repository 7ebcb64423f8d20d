"""A bundle among its ancestors, its descendants and their branches, with what each step changed."""

import difflib
from collections import defaultdict
from typing import Any

from django.db import connection
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from bundles.models import BundleFile
from bundles.pages.bundles import saved_texts
from bundles.selectors.bundles import find_bundle
from bundles.selectors.cards import Card, bundle_cards
from bundles.selectors.files import file_change
from messaging.callers import Caller
from messaging.lib.pages.base import page

_ANCESTORS, _DESCENDANTS, _RELATIVES = 10, 15, 25
_CHANGES_LISTED = 20
# Added to the bundle or dropped from it, as against made or deleted on disk.
_STATE_WORDS = {"only_in_new": "added", "only_in_old": "dropped", "added": "created", "removed": "deleted"}
# Comparing takes time that can grow with the square of a file's length.
_BYTES_COMPARED = 200_000
_LINES_COMPARED = 6000
_FAMILY = """
    WITH RECURSIVE
        up (id, parent_id, steps) AS (
            SELECT id, parent_id, 0 FROM bundles_bundle WHERE id = %(id)s
            UNION ALL SELECT b.id, b.parent_id, steps + 1 FROM bundles_bundle b JOIN up ON b.id = up.parent_id
            WHERE steps < %(ancestors)s
        ),
        down (id) AS (
            SELECT id FROM bundles_bundle WHERE parent_id = %(id)s
            UNION ALL SELECT b.id FROM bundles_bundle b JOIN down ON b.parent_id = down.id
        ),
        aside (id) AS (
            SELECT b.id FROM up JOIN bundles_bundle b ON b.parent_id = up.id
            WHERE steps > 0 AND b.id NOT IN (SELECT id FROM up)
            UNION ALL SELECT b.id FROM bundles_bundle b JOIN aside ON b.parent_id = aside.id
        )
    SELECT 'up', id FROM up
    UNION ALL SELECT 'down', id FROM (SELECT id FROM down LIMIT %(descendants)s) AS below
    UNION ALL SELECT 'aside', id FROM (SELECT id FROM aside LIMIT %(relatives)s) AS beside
"""


@page
def chain(request: HttpRequest, caller: Caller, id: str) -> HttpResponse:
    found = find_bundle(id)
    family, is_cut = _family(found.pk)
    steps = bundle_cards([bundle_id for ids in family.values() for bundle_id in ids])
    _add_changes(sorted(steps.values(), key=lambda step: (step["id"] != found.pk, abs(step["depth"] - found.depth))))
    children = defaultdict(list)
    # The line that leads to this bundle is drawn straight, and after it the line of the earliest children.
    for step in sorted(steps.values(), key=lambda step: (step["id"] not in family["up"], step["event_id"])):
        children[step["parent_id"]].append(step)
    top = min(steps.values(), key=lambda step: step["depth"])
    context = {"bundle": found, "line": _line(top, children), "top": top, "is_cut": is_cut, "count": len(steps)}
    return render(request, "bundles/chain.html", context)


def _family(bundle_id: str) -> tuple[dict[str, list[str]], bool]:
    family: dict[str, list[str]] = {"up": [], "down": [], "aside": []}
    with connection.cursor() as cursor:
        limits = {"ancestors": _ANCESTORS, "descendants": _DESCENDANTS + 1, "relatives": _RELATIVES + 1}
        cursor.execute(_FAMILY, {"id": bundle_id, **limits})
        for side, relative in cursor.fetchall():
            family[side].append(relative)
    is_cut = len(family["down"]) > _DESCENDANTS or len(family["aside"]) > _RELATIVES
    del family["down"][_DESCENDANTS:], family["aside"][_RELATIVES:]
    return family, is_cut


def _line(first: Card, children: dict[str, list[Card]]) -> list[Card]:
    line = [first]
    for step in line:
        line += children[step["id"]][:1]
        step["branches"] = [_line(child, children) for child in children[step["id"]][1:]]
    return line


def _add_changes(steps: list[Card]) -> None:
    """The steps that come first get their diffs first."""
    ids = {step["id"] for step in steps} | {step["parent_id"] for step in steps if step["parent_id"]}
    columns = ("id", "bundle_id", "path", "size", "sha256", "lf_sha256", "omitted", "content_id")
    files: defaultdict[str, dict[str, Any]] = defaultdict(dict)
    for row in BundleFile.objects.filter(bundle__in=ids).values(*columns, bytes=F("content__size")):
        files[row["bundle_id"]][row["path"]] = row
    compared, room = [], _BYTES_COMPARED
    for step in steps:
        before, after = files[step["parent_id"]], files[step["id"]]
        states = {path: file_change(before.get(path), after.get(path)) for path in sorted(before | after)}
        changed = [path for path, state in states.items() if state != "unchanged"]
        step["unchanged"], step["unlisted"] = len(states) - len(changed), len(changed[_CHANGES_LISTED:])
        step["changes"] = [
            {
                "state": _STATE_WORDS.get(states[path], states[path]),
                "file": after.get(path) or before[path],
                "old": before.get(path),
            }
            for path in changed[:_CHANGES_LISTED]
        ]
        for change in step["changes"]:
            old, new = change["old"], change["file"]
            if change["state"] == "changed" and old["bytes"] is not None and new["bytes"] is not None:
                change["is_saved"] = True
                if old["bytes"] + new["bytes"] <= room:
                    room -= old["bytes"] + new["bytes"]
                    compared.append(change)
    _add_diffs(compared)


def _add_diffs(changes: list[dict[str, Any]]) -> None:
    texts = saved_texts(change[side]["content_id"] for change in changes for side in ("old", "file"))
    lines = {sha256: text.replace("\r\n", "\n").removesuffix("\n").split("\n") for sha256, text in texts.items()}
    room = _LINES_COMPARED
    for change in changes:
        before, after = (lines.get(change[side]["content_id"], []) for side in ("old", "file"))
        if len(before) + len(after) <= room:
            room -= len(before) + len(after)
            change["diff"] = "\n".join(difflib.unified_diff(before, after, "old", "new", lineterm=""))
