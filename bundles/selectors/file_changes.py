"""What became of files: in a step of a chain, between any two bundles, and along a chain."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from django.db.models import Count

from bundles.models import Bundle, Omission
from bundles.selectors.by_file import own_changes
from bundles.selectors.cards import Card
from bundles.selectors.chains import parents_in_line
from bundles.selectors.files import file_change
from bundles.selectors.line_diffs import unified_diff
from bundles.selectors.saved_texts import read_texts
from bundles.selectors.versions import ByPath, Version, last_held, versions_in
from hcom_cli.shared.wire.files import FileJSON

_FILES_COMPARED = 4000
_BYTES_COMPARED = 600_000


@dataclass
class Change:
    old: Version | None
    new: Version | None
    # One of `file_change`'s.
    state: str
    diff: str | None = None
    is_binary: bool = False

    @classmethod
    def between(cls, old: Version | None, new: Version | None) -> "Change":
        return cls(old, new, file_change(cast("FileJSON | None", old), cast("FileJSON | None", new)))

    @property
    def sides(self) -> list[Version]:
        return [side for side in (self.old, self.new) if side]

    @property
    def path(self) -> str:
        return str(self.sides[0]["path"])

    @property
    def is_comparable(self) -> bool:
        known = [side for side in self.sides if side["content_id"] or side["size"] is None]
        return len(known) == 2 and self.state != "unchanged" and not self.is_binary


def changes_between(old: Bundle, new: Bundle, path: str | None = None) -> list[Change]:
    held = versions_in([old.pk, new.pk], path)
    before, after = held[old.pk], held[new.pk]
    return [Change.between(before.get(name), after.get(name)) for name in sorted(before | after)]


def changes_of_step(bundle: Bundle, path: str | None = None) -> list[Change]:
    """Each of its files against the last step that held it. A file that a step leaves out has not changed."""
    held = versions_in([bundle.pk], path)[bundle.pk]
    return _against(last_held(bundle.parent_id, held.keys()), held)


def changes_by_step(steps: Sequence[Card]) -> dict[str, list[Change]]:
    """The same by bundle id, for as many steps as is quick. Each step is the parent or child of one before it."""
    rows = own_changes().filter(bundle__in=[step["id"] for step in steps])
    in_trees = dict(rows.values_list("bundle").annotate(Count("id")))
    chosen, room = [], _FILES_COMPARED
    for step in steps:
        if (room := room - step["file_count"] - in_trees.get(step["id"], 0)) < 0:
            break
        chosen.append(step)
    if not chosen:
        return {}
    chosen.sort(key=lambda step: step["depth"])
    held, top = versions_in([step["id"] for step in chosen]), chosen[0]["parent_id"]
    earlier = last_held(top, {path for files in held.values() for path in files})
    return _walk({step["id"]: step["parent_id"] for step in chosen}, held, {top: earlier})


def history_of(bundle: Bundle, path: str) -> list[Change]:
    """One for each of the bundle's ancestors and descendants that holds the file, and for itself. Latest first."""
    parents = parents_in_line(bundle)
    by_step = _walk(parents, versions_in(parents.keys(), path), {None: {}})
    return [change for changes in reversed(by_step.values()) for change in changes]


def _walk(
    parents: dict[str, str | None], held: dict[str, ByPath], known: dict[str | None, ByPath]
) -> dict[str, list[Change]]:
    """`parents` has each step after its parent, and `known` what was last held where they start."""
    changes = {}
    for step, parent in parents.items():
        changes[step] = _against(known[parent], held[step])
        known[step] = known[parent] | {
            path: version for path, version in held[step].items() if version["omitted"] != Omission.REDACTED
        }
    return changes


def _against(before: ByPath, after: ByPath) -> list[Change]:
    return [Change.between(before.get(path), after[path]) for path in sorted(after)]


def add_diffs(changes: Sequence[Change], *, all_of_them: bool = False) -> None:
    """Give a diff to as many as is quick, the first ones first."""
    fitting, room = [], _BYTES_COMPARED
    for change in changes:
        size = sum(side["saved_size"] or 0 for side in change.sides)
        if change.is_comparable and (all_of_them or size <= room):
            room -= size
            fitting.append(change)
    texts = read_texts(side["content_id"] for change in fitting for side in change.sides)
    for change in fitting:
        old, new = (texts.get(side["content_id"]) if side["content_id"] else "" for side in change.sides)
        if old is None or new is None:
            change.is_binary = True
        else:
            change.diff = unified_diff(old, new)
