"""Import: the whole file is checked first, and then stored in one transaction."""

from itertools import pairwise
from typing import Any

from bundles import limits
from bundles.models import Bundle, BundleEvent, BundleExchange, BundleFile, Content
from bundles.portable.archive import Archive, damaged, parse_json
from bundles.portable.records import (
    BUNDLE_FIELDS,
    FORMAT,
    INDEX,
    VERSION,
    Record,
    WholeBundle,
    is_same_bundle,
    load_whole,
)
from bundles.portable.shapes import ExchangeShape, IndexShape, RecordShape, parse
from bundles.refs import assign_exchanges, parse_event_refs, parse_transcript_refs, refs_to_store
from bundles.selectors.bundles import bundles_to_present
from bundles.services.contents import Screened, content_of, screen, store_contents
from bundles.services.creation import check_texts, store_bundle
from bundles.services.snapshots import Snapshot, check_snapshots, file_row
from hcom_cli.shared.wire.bundles import ImportedJSON
from messaging.callers import Caller, author_of
from messaging.lib.api.wire import to_json
from messaging.lib.errors import Refused
from messaging.lib.transactions import writing


def import_bundles(caller: Caller, data: bytes) -> ImportedJSON:
    reader = _Reader(Archive(data))
    wholes = reader.chain()
    incoming = {whole.bundle.pk: whole for whole in wholes}
    with writing():
        author = author_of(caller)
        existing = load_whole(list(bundles_to_present().filter(pk__in=incoming).order_by("depth")))
        for ours in existing:
            if not is_same_bundle(ours, incoming.pop(ours.bundle.pk)):
                detail = f"This server has a different bundle with the id {ours.bundle.pk}."
                raise Refused("bundle_clash", detail, "Nothing was imported.", 409)
        for whole in incoming.values():
            store_contents(reader.contents[sha256] for sha256 in whole.hashes())
            events = [BundleEvent(frozen=to_json(event).decode()) for event in whole.events]
            store_bundle(whole.bundle, author, whole.files, events, whole.exchanges)
    already_there = [ours.bundle.pk for ours in existing]
    return {"bundle_id": wholes[-1].bundle.pk, "imported": list(incoming), "already_there": already_there}


class _Reader:
    """Turns an archive into unsaved rows, holding each to the rules for a bundle that is made here."""

    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        self.contents: dict[str, Content] = {}
        self._texts: dict[str, Screened] = {}
        self._positions: dict[str, int] = {}

    def chain(self) -> list[WholeBundle]:
        wholes: list[WholeBundle] = []
        size = items = 0
        for depth, sha256 in enumerate(self._index(), 1):
            name = f"bundle {depth}"
            record = parse(RecordShape, parse_json(self.archive.read_object(sha256), name), name)
            ids = [whole.bundle.pk for whole in wholes]
            if record["extends"] != (ids[-1] if ids else None) or record["bundle_id"] in ids:
                raise damaged("its bundles do not form one chain.")
            wholes.append(whole := self._whole(record, depth))
            size += whole.bundle.size
            items += len(whole.files) + len(whole.events) + len(whole.exchanges)
            limits.check_chain(size=size, items=items)
        return wholes

    def _index(self) -> list[str]:
        index = parse_json(self.archive.read(INDEX, limits.MIB), INDEX)
        if not isinstance(index, dict) or index.get("format") != FORMAT:
            raise damaged(f"{INDEX} does not name the format {FORMAT}.")
        if index.get("version") != VERSION:
            detail = f"The export is of version {str(index.get('version'))[:20]}, and this server reads {VERSION}."
            raise Refused("unknown_version", detail, "Upgrade the server.")
        hashes: list[str] = parse(IndexShape, index, INDEX)["bundles"]
        limits.check_depth(len(hashes))
        return hashes

    def _whole(self, record: Record, depth: int) -> WholeBundle:
        check_texts(record["title"], record["description"])
        refs, events = record["refs"], record["events"]
        transcript = parse_transcript_refs(refs.get("transcript", []))
        event_refs = parse_event_refs(refs.get("events", []))
        positions = [row["position"] for row in record["exchanges"]]
        is_in_order = all(
            a < b for numbers in (positions, [event["id"] for event in events]) for a, b in pairwise(numbers)
        )
        if not is_in_order or len(assign_exchanges(transcript, positions)) != len(positions):
            raise damaged(f"the exchanges or events of {record['bundle_id']} do not match its refs.")
        bundle = Bundle(
            id=record["bundle_id"],
            parent_id=record["extends"],
            depth=depth,
            refs=refs_to_store(event_refs, refs.get("files", []), transcript),
            checkout=dict(record["checkout"]),
            imported=True,
            **{name: record[name] for name in BUNDLE_FIELDS},
        )
        whole = WholeBundle(
            bundle, self._files(record["files"]), list(map(self._exchange, record["exchanges"])), events
        )
        size = sum(self.contents[sha256].size for sha256 in whole.hashes())
        limits.check_bytes(size)
        bundle.size = size + len(bundle.description.encode()) + len(to_json(events))
        return whole

    def _files(self, files: list[dict[str, Any]]) -> list[BundleFile]:
        kept = [[file.pop(key) for key in ("content", "diff", "omitted", "masked")] for file in files]
        snapshots = [Snapshot(**file) for file in files]
        check_snapshots([Snapshot(snapshot.path) for snapshot in snapshots])
        return [self._file(snapshot, *rest) for snapshot, rest in zip(snapshots, kept, strict=True)]

    def _file(self, snapshot: Snapshot, content: str | None, diff: str | None, omitted: str, masked: int) -> BundleFile:
        if bool(content) == bool(omitted):
            raise damaged(f"{snapshot.path} must have a saved copy or a reason for none.")
        text = self._text(content if not snapshot.omission else None)
        patch = self._text(diff if snapshot.may_hold_diff else None)
        if text.content and not masked and snapshot.sha256 != content:
            raise damaged(f"the saved copy of {snapshot.path} does not match its hash.")
        return file_row(snapshot, text.content, patch.content, omitted or snapshot.omission, masked + text.masked)

    def _text(self, sha256: str | None) -> Screened:
        if sha256 is None:
            return Screened(None)
        if sha256 not in self._texts:
            # Masking can make a file a little larger than the limit that it came in under.
            self._texts[sha256] = screen(self.archive.read_object(sha256, 4 * limits.FILE_BYTES))
        if not (content := self._texts[sha256].content):
            raise damaged(f"the object {sha256} is not text.")
        self.contents[content.pk] = content
        return self._texts[sha256]

    def _exchange(self, row: dict[str, Any]) -> BundleExchange:
        sha256, name = row["content"], f"exchange {row['position']}"
        if sha256 and sha256 not in self._positions:
            data = self.archive.read_object(sha256, limits.BUNDLE_BYTES)
            exchange = parse_json(data, name)
            # It is stored as it came, so it must need no converting.
            if parse(ExchangeShape, exchange, name) != exchange:
                raise damaged(f"{name} has a value of the wrong type.")
            self._positions[sha256], self.contents[sha256] = exchange["position"], content_of(data)
        if sha256 and self._positions[sha256] != row["position"]:
            raise damaged(f"{name} is filed under the wrong number.")
        return BundleExchange(position=row["position"], content_id=sha256)
