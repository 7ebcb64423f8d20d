"""Changes to files as the pages list them, each with the start of its diff and the way to the rest."""

from collections.abc import Callable, Sequence
from typing import Any
from urllib.parse import urlencode

from django.urls import reverse

from bundles.models import Omission
from bundles.selectors.file_changes import Change, add_diffs
from bundles.selectors.versions import Version
from messaging.lib.pages.highlighting import diff_html

_LINES_OF_A_DIFF, _LINES_ON_THE_PAGE = 120, 1000
# A file is added to a bundle, but created or deleted on disk.
STATE_WORDS = {"only_in_new": "added", "added": "created", "removed": "deleted", "unknown": "not compared"}


def step_address(change: Change) -> str:
    return f"{reverse('bundle-changes', args=[change.sides[-1]['bundle_id']])}?{urlencode({'path': change.path})}"


def change_rows(
    changes: Sequence[Change], address_of: Callable[[Change], str], words: dict[str, str] = STATE_WORDS
) -> list[dict[str, Any]]:
    """`address_of` gives the page of a change's whole diff."""
    add_diffs(changes)
    rows, room = [], _LINES_ON_THE_PAGE
    for change in changes:
        row = change_row(change, words) | {"address": address_of(change) if change.is_comparable else None}
        if change.diff and room > 0:
            lines = change.diff.count("\n")
            shown = min(lines, _LINES_OF_A_DIFF)
            row |= {"html": diff_html(change.diff, slice(shown)), "more_lines": lines - shown}
            room -= shown
        rows.append(row)
    return rows


def change_row(change: Change, words: dict[str, str]) -> dict[str, Any]:
    shown = next((side for side in reversed(change.sides) if side["content_id"]), change.sides[-1])
    row = {
        "path": change.path,
        "word": words.get(change.state, change.state),
        "note": _why_no_diff(change),
        "masked": change.sides[-1].get("masked"),
        "bundle_id": change.sides[-1]["bundle_id"],
        "file": _address(shown),
        "added": 0,
        "removed": 0,
    }
    return row | ({"added": change.diff.count("\n+"), "removed": change.diff.count("\n-")} if change.diff else {})


def _address(version: Version) -> str:
    return reverse("bundle-version" if "mode" in version else "bundle-file", args=[version["bundle_id"], version["id"]])


def _why_no_diff(change: Change) -> str:
    last = change.sides[-1]
    if last["omitted"] not in ("", Omission.ABSENT):
        return f"left out: {Omission(last['omitted']).label}"
    if last.get("blob"):
        return "a submodule" if last["mode"] == "160000" else "moved, copied or put back, as git already has it"
    if change.is_binary:
        return "not text"
    if change.diff == "":
        return "no line differs"
    if change.old and change.old.get("mode") and last.get("mode") and change.old["mode"] != last["mode"]:
        return f"mode {change.old['mode']} → {last['mode']}"
    if change.state in ("changed", "unknown") and not change.is_comparable:
        return "its earlier text was not saved"
    return ""
