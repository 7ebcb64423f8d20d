"""What each step of a chain did to its parent's files, with as many diffs as are quick to make."""

import difflib
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db.models import F

from bundles.models import BundleFile
from bundles.selectors.cards import Card
from bundles.selectors.files import file_change
from bundles.selectors.saved_texts import read_texts

_CHANGES_LISTED = 20
# A diff takes time that can grow with the square of a file's length.
_BYTES_COMPARED = 200_000
_LINES_COMPARED = 6000
_COLUMNS = ("id", "bundle_id", "path", "size", "sha256", "lf_sha256", "omitted", "content_id")

Change = dict[str, Any]


class StepChanges(NamedTuple):
    listed: list[Change]
    unlisted_count: int
    unchanged_count: int


def changes_by_step(steps: Sequence[Card]) -> dict[str, StepChanges]:
    """By bundle id. When there is no room for every diff, the steps that come first get theirs."""
    ids = {step["id"] for step in steps} | {step["parent_id"] for step in steps if step["parent_id"]}
    files: defaultdict[str, dict[str, Any]] = defaultdict(dict)
    for row in BundleFile.objects.filter(bundle__in=ids).values(*_COLUMNS, saved_size=F("content__size")):
        files[row["bundle_id"]][row["path"]] = row
    by_step = {step["id"]: _compare(files[step["parent_id"]], files[step["id"]]) for step in steps}
    _add_diffs([change for changes in by_step.values() for change in changes.listed if change["is_comparable"]])
    return by_step


def _compare(before: dict[str, Any], after: dict[str, Any]) -> StepChanges:
    states = {path: file_change(before.get(path), after.get(path)) for path in sorted(before | after)}
    changed = [path for path, state in states.items() if state != "unchanged"]
    listed = [
        {
            "state": states[path],
            "file": after.get(path) or before[path],
            "old": before.get(path),
            "is_comparable": states[path] == "changed" and all(side[path]["content_id"] for side in (before, after)),
        }
        for path in changed[:_CHANGES_LISTED]
    ]
    return StepChanges(listed, len(changed) - len(listed), len(states) - len(changed))


def _add_diffs(changes: list[Change]) -> None:
    fitting, bytes_left = [], _BYTES_COMPARED
    for change in changes:
        if (size := change["old"]["saved_size"] + change["file"]["saved_size"]) <= bytes_left:
            bytes_left -= size
            fitting.append(change)
    texts = read_texts(change[side]["content_id"] for change in fitting for side in ("old", "file"))
    lines = {sha256: text.replace("\r\n", "\n").removesuffix("\n").split("\n") for sha256, text in texts.items()}
    lines_left = _LINES_COMPARED
    for change in fitting:
        before, after = (lines.get(change[side]["content_id"], []) for side in ("old", "file"))
        if len(before) + len(after) <= lines_left:
            lines_left -= len(before) + len(after)
            change["diff"] = "\n".join(difflib.unified_diff(before, after, "old", "new", lineterm=""))
