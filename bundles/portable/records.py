"""A bundle as an export holds it, and whether two such records are the same bundle."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import orjson

from bundles.models import Bundle, BundleExchange, BundleFile, Omission
from bundles.selectors.expansion import events_of
from messaging.lib.api.wire import to_json
from messaging.selectors.messages import REDACTION_MARK

FORMAT, VERSION = "hcom-bundles", 1
INDEX = "hcom-export.json"
OBJECTS = "objects/"

Record = dict[str, Any]

BUNDLE_FIELDS = ("title", "description", "created_by", "author_kind", "created_at", "transcript_of", "redacted")
_FILE_FIELDS = (
    *("path", "given", "line_ranges", "size", "lines", "modified_at", "executable", "git_status"),
    *("sha256", "lf_sha256", "omitted", "masked"),
)


@dataclass
class WholeBundle:
    """A bundle and its rows, stored or not."""

    bundle: Bundle
    files: list[BundleFile]
    exchanges: list[BundleExchange]
    events: list[Any]

    def hashes(self) -> list[str]:
        held = [sha256 for file in self.files for sha256 in (file.content_id, file.diff_id)]
        return list(filter(None, [*held, *(row.content_id for row in self.exchanges)]))

    def to_json(self) -> bytes:
        bundle = self.bundle
        files = [
            {**{name: getattr(file, name) for name in _FILE_FIELDS}, "content": file.content_id, "diff": file.diff_id}
            for file in self.files
        ]
        return to_json(
            {
                "bundle_id": bundle.pk,
                "extends": bundle.parent_id,
                **{name: getattr(bundle, name) for name in (*BUNDLE_FIELDS, "refs", "checkout")},
                "files": files,
                "exchanges": [{"position": row.position, "content": row.content_id} for row in self.exchanges],
                "events": self.events,
            }
        )


def load_whole(bundles: Sequence[Bundle]) -> list[WholeBundle]:
    wholes = {bundle.pk: WholeBundle(bundle, [], [], []) for bundle in bundles}
    for file in BundleFile.objects.filter(bundle__in=bundles).order_by("id"):
        wholes[file.bundle_id].files.append(file)
    for row in BundleExchange.objects.filter(bundle__in=bundles).order_by("id"):
        wholes[row.bundle_id].exchanges.append(row)
    # Names are written as the author saw them, so that the record does not depend on who exports it.
    by_device = defaultdict(list)
    for bundle in bundles:
        by_device[bundle.event.device_id].append(bundle)
    for device_id, some in by_device.items():
        for bundle_id, events in events_of(some, device_id).items():
            wholes[bundle_id].events = events
    return list(wholes.values())


def is_same_bundle(one: WholeBundle, other: WholeBundle) -> bool:
    """What has been redacted or retracted on either server is not held against them."""
    ours, theirs = orjson.loads(one.to_json()), orjson.loads(other.to_json())
    if ours["redacted"] or theirs["redacted"]:
        return all(ours[key] == theirs[key] for key in ("extends", "created_by", "created_at"))
    rows = [(ours.pop(kind), theirs.pop(kind)) for kind in ("files", "exchanges", "events")]
    return ours == theirs and all(
        len(left) == len(right)
        and all(a == b or _was_altered(a) or _was_altered(b) for a, b in zip(left, right, strict=True))
        for left, right in rows
    )


def _was_altered(row: Record) -> bool:
    if "data" in row:
        return bool(row["data"].get("retracted")) or REDACTION_MARK in str(row["data"])
    return bool(row["omitted"] == Omission.REDACTED if "omitted" in row else row["content"] is None)
