"""A bundle as an export holds it, and whether two such records are the same bundle."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import orjson

from bundles.models import Bundle, BundleChange, BundleCommit, BundleExchange, BundleFile, Omission
from bundles.selectors.events import events_of
from bundles.selectors.files import file_facts
from messaging.lib.api.wire import to_json
from messaging.selectors.messages import REDACTION_MARK

FORMAT, VERSION = "hcom-bundles", 2
INDEX = "hcom-export.json"
OBJECTS = "objects/"

Record = dict[str, Any]

BUNDLE_FIELDS = ("title", "description", "created_by", "author_kind", "created_at", "transcript_of", "redacted")
_CHANGE_FIELDS = ("path", "mode", "blob", "size", "sha256", "untracked", "omitted", "masked")


@dataclass
class WholeBundle:
    """A bundle and its rows, stored or not."""

    bundle: Bundle
    files: list[BundleFile]
    exchanges: list[BundleExchange]
    events: list[Any]
    commits: list[BundleCommit] = field(default_factory=list)
    changes: list[BundleChange] = field(default_factory=list)

    def hashes(self) -> list[str]:
        held = [sha256 for file in self.files for sha256 in (file.content_id, file.diff_id)]
        held += [row.content_id for rows in (self.exchanges, self.commits, self.changes) for row in rows]
        return list(filter(None, held))

    def to_json(self) -> bytes:
        bundle = self.bundle
        files = [{**file_facts(file), "content": file.content_id, "diff": file.diff_id} for file in self.files]
        return to_json(
            {
                "bundle_id": bundle.pk,
                "extends": bundle.parent_id,
                **{name: getattr(bundle, name) for name in (*BUNDLE_FIELDS, "refs", "checkout")},
                "files": files,
                "exchanges": [{"position": row.position, "content": row.content_id} for row in self.exchanges],
                "events": self.events,
                "tree": self._tree_json(),
                "opening": bundle.opening,
            }
        )

    def _tree_json(self) -> Record | None:
        changes, bases = defaultdict(list), []
        for row in self.changes:
            facts = {name: getattr(row, name) for name in _CHANGE_FIELDS} | {"content": row.content_id}
            if row.is_base:
                bases.append(facts | {"commit_id": row.commit_id})
            else:
                changes[row.commit_id].append(facts)
        commits = [
            {
                "commit_id": row.commit_id,
                "parents": row.parents,
                "masked": row.masked,
                "content": row.content_id,
                "changes": changes[row.commit_id],
            }
            for row in self.commits
        ]
        rows = {"commits": commits, "uncommitted": changes[""], "bases": bases}
        return self.bundle.tree | rows if self.bundle.tree else None


def load_whole(bundles: Sequence[Bundle]) -> list[WholeBundle]:
    wholes = {bundle.pk: WholeBundle(bundle, [], [], []) for bundle in bundles}
    for file in BundleFile.objects.filter(bundle__in=bundles).order_by("id"):
        wholes[file.bundle_id].files.append(file)
    for row in BundleExchange.objects.filter(bundle__in=bundles).order_by("id"):
        wholes[row.bundle_id].exchanges.append(row)
    for commit in BundleCommit.objects.filter(bundle__in=bundles).order_by("id"):
        wholes[commit.bundle_id].commits.append(commit)
    for change in BundleChange.objects.filter(bundle__in=bundles).order_by("id"):
        wholes[change.bundle_id].changes.append(change)
    # Names are written as the author saw them, so that the record does not depend on who exports it.
    by_device = defaultdict(list)
    for bundle in bundles:
        by_device[bundle.event.device_id].append(bundle)
    for device_id, some in by_device.items():
        for bundle_id, events in events_of(some, device_id).items():
            wholes[bundle_id].events = events
    return list(wholes.values())


def is_same_bundle(stored: bytes, incoming: bytes, has_mark: Callable[[str | None], bool]) -> bool:
    """Takes two records. What has been redacted or retracted on either server is not held against them."""
    theirs = orjson.loads(incoming)
    # An older version's record has fewer keys.
    ours = {key: value for key, value in orjson.loads(stored).items() if key in theirs}
    if ours["redacted"] or theirs["redacted"]:
        return all(ours[key] == theirs[key] for key in ("extends", "created_by", "created_at"))
    rows = [(ours.pop(kind), theirs.pop(kind)) for kind in ("files", "exchanges", "events")]
    rows.append((_pop_tree_rows(ours), _pop_tree_rows(theirs)))
    return _alike(ours, theirs, has_mark) and all(
        len(left) == len(right)
        and all(_alike(a, b, has_mark) or _was_altered(a) or _was_altered(b) for a, b in zip(left, right, strict=True))
        for left, right in rows
    )


def _alike(one: Record, other: Record, has_mark: Callable[[str | None], bool]) -> bool:
    """A text that was removed on one server leaves a mark there, or one more mask and so another saved copy."""
    masked_anew = (
        ("masked", "content", "diff", "sha256", "lf_sha256") if one.get("masked") != other.get("masked") else ()
    )
    return all(
        value == other.get(key)
        or key in masked_anew
        or REDACTION_MARK in f"{value}{other.get(key)}"
        # Nothing counts the marks in an exchange or a diff.
        or (key == ("diff" if "masked" in one else "content") and (has_mark(value) or has_mark(other.get(key))))
        for key, value in one.items()
    )


def _pop_tree_rows(record: Record) -> list[Record]:
    if not (tree := record.get("tree")):
        return []
    tree.pop("bases", None)
    commits = tree.pop("commits")
    return [*commits, *(change for commit in commits for change in commit.pop("changes")), *tree.pop("uncommitted")]


def _was_altered(row: Record) -> bool:
    if "data" in row:
        return bool(row["data"].get("retracted")) or REDACTION_MARK in str(row["data"])
    return bool(row["omitted"] == Omission.REDACTED if "omitted" in row else row["content"] is None)
