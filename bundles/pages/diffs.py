"""Lists of diffs: of a step, of a commit, and between two bundles. With `path`, each shows that file's whole diff."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from bundles.pages.change_rows import STATE_WORDS, change_row, change_rows
from bundles.selectors.bundles import find_bundle
from bundles.selectors.cards import recent_cards
from bundles.selectors.commits import changes_of_commit, count_changes, find_commit
from bundles.selectors.file_changes import Change, add_diffs, changes_between, changes_of_step
from messaging.callers import Caller
from messaging.lib.errors import Refused
from messaging.lib.pages import paging
from messaging.lib.pages.base import page
from messaging.lib.pages.highlighting import diff_html

_CHANGES, _DIFF_LINES, _SUGGESTIONS = 25, 500, 50
_COMPARISON_WORDS = STATE_WORDS | {"only_in_old": "only in the first", "only_in_new": "only in the second"}


@page
def step(request: HttpRequest, caller: Caller, id: str) -> HttpResponse:
    found = find_bundle(id)
    changes = changes_of_step(found, request.GET.get("path"))
    return render(request, "bundles/step.html", {"bundle": found, **_paged(request, changes, STATE_WORDS)})


@page
def commit(request: HttpRequest, caller: Caller, id: str, commit_id: str = "") -> HttpResponse:
    found = find_bundle(id)
    context = {"bundle": found, "commit": find_commit(found, commit_id)}
    if "path" in request.GET:
        context |= _whole_diff(request, changes_of_commit(found, commit_id, slice(1), request.GET["path"]), STATE_WORDS)
    else:
        part = paging.part(request, "changes", count_changes(found, commit_id), _CHANGES)
        context |= _listed(request, changes_of_commit(found, commit_id, part.items), part, STATE_WORDS)
    return render(request, "bundles/commit.html", context)


@page
def compare(request: HttpRequest, caller: Caller) -> HttpResponse:
    context: dict[str, Any] = {"suggestions": recent_cards(_SUGGESTIONS)}
    if all(typed := [request.GET.get(side, "").strip() for side in ("old", "new")]):
        try:
            old, new = map(find_bundle, typed)
        except Refused as refusal:
            return render(request, "bundles/compare.html", context | {"refusal": refusal}, status=refusal.status)
        changes = changes_between(old, new, request.GET.get("path"))
        context |= {"old": old, "new": new, **_paged(request, changes, _COMPARISON_WORDS)}
    return render(request, "bundles/compare.html", context)


def _paged(request: HttpRequest, changes: list[Change], words: dict[str, str]) -> dict[str, Any]:
    """Unchanged files come last."""
    if "path" in request.GET:
        return _whole_diff(request, changes, words)
    changes = sorted(changes, key=lambda change: change.state == "unchanged")
    part = paging.part(request, "changes", len(changes), _CHANGES)
    return _listed(request, changes[part.items], part, words)


def _listed(request: HttpRequest, changes: list[Change], part: paging.Part, words: dict[str, str]) -> dict[str, Any]:
    rows = change_rows(changes, lambda change: _address(request, path=change.path), words)
    return {"changes": rows, "part": part, "what": "files"}


def _whole_diff(request: HttpRequest, changes: Sequence[Change], words: dict[str, str]) -> dict[str, Any]:
    if not changes:
        raise Refused("unknown_file", f"There is no file {request.GET['path'][:200]!r} here.", status=404)
    add_diffs(changes, all_of_them=True)
    diff = changes[0].diff or ""
    part = paging.part(request, "lines", diff.count("\n"), _DIFF_LINES)
    row = change_row(changes[0], words) | {"html": diff and diff_html(diff, part.items)}
    return {"changes": [row], "part": part, "what": "lines", "all_files": _address(request)}


def _address(request: HttpRequest, **query: str) -> str:
    sides = {side: request.GET[side] for side in ("old", "new") if side in request.GET}
    return f"?{urlencode(sides | query)}"
