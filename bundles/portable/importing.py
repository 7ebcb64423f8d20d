"""Import: the whole file is checked first, and then stored in one transaction."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import orjson

from bundles import limits
from bundles.models import Bundle, BundleCommit, BundleEvent, BundleExchange, BundleFile, Content, Omission
from bundles.portable.archive import Archive, damaged, parse_json
from bundles.portable.exchange_shape import ExchangeShape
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
from bundles.portable.shapes import IndexShape, RecordShape, parse
from bundles.refs import assign_exchanges, parse_event_refs, parse_transcript_refs, refs_to_store
from bundles.selectors.bundles import bundles_to_present
from bundles.services.contents import Screened, content_of, screen, store_contents
from bundles.services.creation import check_texts, store_bundle
from bundles.services.indexing import index_bundle
from bundles.services.snapshots import Snapshot, check_snapshots
from bundles.services.trees import Change, Tree, check_tree, store_tree
from hcom_cli.shared.text.notices import WITHHELD
from hcom_cli.shared.wire.bundles import ImportedJSON
from messaging.callers import Caller, author_of
from messaging.lib.api.wire import to_json
from messaging.lib.errors import Refused
from messaging.lib.transactions import writing
from messaging.redaction.withholding import withhold
from messaging.secrets.masking import MASK, Masked, mask_json, mask_secrets, mask_typed
from messaging.secrets.transcripts import mask_exchange
from messaging.selectors.messages import REDACTION_MARK

_MARKS = (REDACTION_MARK, MASK, WITHHELD)


def import_bundles(caller: Caller, data: bytes) -> ImportedJSON:
    reader = _Reader(Archive(data))
    wholes = reader.chain()
    incoming = {whole.bundle.pk: whole for whole in wholes}
    with writing():
        author = author_of(caller)
        existing = load_whole(list(bundles_to_present().filter(pk__in=incoming).order_by("depth")))
        for ours in existing:
            # Ours may be older than a rule that has just masked theirs.
            forms = (incoming.pop(ours.bundle.pk).to_json(), reader.as_sent[ours.bundle.pk])
            if not any(is_same_bundle(ours.to_json(), form, reader.has_mark) for form in forms):
                detail = f"This server has a different bundle with the id {ours.bundle.pk}."
                raise Refused("bundle_clash", detail, "Nothing was imported.", 409)
        for whole in incoming.values():
            store_contents(reader.contents[sha256] for sha256 in whole.hashes())
            events = [BundleEvent(frozen=to_json(event).decode()) for event in whole.events]
            store_bundle(whole.bundle, author, whole.files, events, whole.exchanges)
            store_tree(whole.bundle, whole.commits, whole.changes)
            index_bundle(whole.bundle.pk)
    already_there = [ours.bundle.pk for ours in existing]
    done: ImportedJSON = {"bundle_id": wholes[-1].bundle.pk, "imported": list(incoming), "already_there": already_there}
    return {**done, "masked": reader.masked} if reader.masked and incoming else done


def _depth_here(parent_id: str | None) -> int:
    """Of the bundle that an export's first one extends."""
    if parent_id is None:
        return 0
    if depth := Bundle.objects.filter(pk=parent_id).values_list("depth", flat=True).first():
        return depth
    detail = f"The export is not one chain from its start: it extends {parent_id}, which this server lacks."
    raise Refused("bad_export", detail, "Import that bundle first, or export the whole chain.")


class _Reader:
    """Turns an archive into unsaved rows, holding each to the rules for a bundle that is made here."""

    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        self.contents: dict[str, Content] = {}
        self._texts: dict[str, Screened] = {}
        self._versions: dict[tuple[str, bool], Screened] = {}
        self._exchanges: dict[str, tuple[int, str]] = {}
        self.as_sent: dict[str, bytes] = {}
        self.masked = 0

    def chain(self) -> list[WholeBundle]:
        wholes: list[WholeBundle] = []
        size = items = 0
        for number, sha256 in enumerate(self._index(), 1):
            name = f"bundle {number}"
            data = self.archive.read_object(sha256)
            record = withhold(parse(RecordShape, parse_json(data, name), name))
            self.as_sent[record["bundle_id"]] = data
            ids = [whole.bundle.pk for whole in wholes]
            if (ids and record["extends"] != ids[-1]) or record["bundle_id"] in ids:
                raise damaged("its bundles do not form one chain.")
            depth = 1 + (wholes[-1].bundle.depth if wholes else _depth_here(record["extends"]))
            limits.check_depth(depth)
            wholes.append(whole := self._whole(record, depth))
            size += whole.bundle.size
            items += len(whole.files) + len(whole.events) + len(whole.exchanges) + len(whole.changes)
            limits.check_chain(size=size, items=items)
        return wholes

    def has_mark(self, sha256: str | None) -> bool:
        """Whether something was taken out of this content, which is in the archive or in the store."""
        content = self.contents.get(sha256 or "") or Content.objects.filter(pk=sha256).first()
        return content is not None and any(mark.encode() in bytes(content.data) for mark in _MARKS)

    def _index(self) -> list[str]:
        index = parse_json(self.archive.read(INDEX, limits.MIB), INDEX)
        if not isinstance(index, dict) or index.get("format") != FORMAT:
            raise damaged(f"{INDEX} does not name the format {FORMAT}.")
        if index.get("version") not in range(1, VERSION + 1):
            detail = (
                f"The export is of version {str(index.get('version'))[:20]}, and this server reads up to {VERSION}."
            )
            raise Refused("unknown_version", detail, "Upgrade the server.")
        hashes: list[str] = parse(IndexShape, index, INDEX)["bundles"]
        limits.check_depth(len(hashes))
        return hashes

    def _whole(self, record: Record, depth: int) -> WholeBundle:
        check_texts(record["title"], record["description"])
        for key in ("title", "description", "events"):
            record[key] = self._masked(record[key], mask_typed)
        tree = self._tree(record["tree"]) if record["tree"] else Tree()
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
            checkout=self._masked(dict(record["checkout"]), mask_secrets),
            tree=tree.facts if record["tree"] else None,
            opening=record["opening"],
            imported=True,
            **{name: record[name] for name in BUNDLE_FIELDS},
        )
        whole = WholeBundle(
            bundle, self._files(record["files"]), list(map(self._exchange, record["exchanges"])), events
        )
        size = sum(self.contents[sha256].size for sha256 in whole.hashes())
        limits.check_bytes(size)
        limits.check_tree(size=tree.size)
        whole.commits, whole.changes = [row for row, _ in tree.commits], [change.row for change in tree.versions]
        bundle.size = size + tree.size + len(bundle.description.encode()) + len(to_json(events))
        return whole

    def _files(self, files: list[dict[str, Any]]) -> list[BundleFile]:
        hashes = [(file.pop("content"), file.pop("diff")) for file in files]
        check_snapshots([Snapshot(file["path"]) for file in files])
        return [self._file(file, *held) for file, held in zip(files, hashes, strict=True)]

    def _file(self, facts: dict[str, Any], content: str | None, diff: str | None) -> BundleFile:
        if bool(content) == bool(facts["omitted"]):
            raise damaged(f"{facts['path']} must have a saved copy or a reason for none.")
        # A file whose text was not sent may still have its diff.
        if facts["omitted"] == Omission.UNSENT:
            facts["omitted"] = ""
        snapshot = Snapshot(**facts)
        text = self._text(None if snapshot.row.omitted else content)
        if text and text.content and not facts["masked"] and snapshot.row.sha256 != content:
            raise damaged(f"the saved copy of {facts['path']} does not match its hash.")
        return snapshot.frozen(text, self._text(diff if snapshot.may_hold_diff else None))

    def _text(self, sha256: str | None) -> Screened | None:
        if sha256 is None:
            return None
        if sha256 not in self._texts:
            self._texts[sha256] = text = screen(self._object(sha256))
            if text.content:
                self.contents[text.content.pk] = text.content
                self.masked += text.masked
            elif not text.is_redacted:
                raise damaged(f"the object {sha256} is not text.")
        return self._texts[sha256]

    def _object(self, sha256: str) -> bytes:
        # Masking can make a file a little larger than the limit that it came in under.
        return self.archive.read_object(sha256, 4 * limits.FILE_BYTES)

    def _tree(self, record: Record) -> Tree:
        tree = Tree(record["head"], record["unlisted"])
        for commit in record["commits"]:
            changes, content = commit.pop("changes"), commit.pop("content")
            text = self._text(content) or Screened(None)
            commit |= {"content": text.content, "masked": commit["masked"] + text.masked}
            tree.add_commit(BundleCommit(**commit), None, list(map(self._change, changes)))
        tree.changes += map(self._change, record["uncommitted"])
        tree.add_bases(list(map(self._change, record["bases"])))
        check_tree(tree)
        return tree

    def _change(self, facts: dict[str, Any]) -> Change:
        content = facts.pop("content")
        change = Change(**facts)
        if change.needs_content:
            if not content or not (change.row.masked or change.row.sha256 == content):
                raise damaged(f"the working tree's copy of {change.row.path} is missing, or does not match its hash.")
            key = (content, change.may_be_binary)
            if key not in self._versions:
                self._versions[key] = change.screen(self._object(content))
                self.masked += self._versions[key].masked
            change.settle(self._versions[key])
            if change.row.content:
                self.contents[change.row.content.pk] = change.row.content
        return change

    def _exchange(self, row: dict[str, Any]) -> BundleExchange:
        sha256, name = row["content"], f"exchange {row['position']}"
        if not sha256:
            return BundleExchange(position=row["position"])
        if sha256 not in self._exchanges:
            data = self.archive.read_object(sha256, limits.BUNDLE_BYTES)
            exchange = parse_json(data, name)
            # The exchange is stored as it came, so it must need no converting.
            if parse(ExchangeShape, exchange, name) != exchange:
                raise damaged(f"{name} has a value of the wrong type.")
            kept, masked = mask_exchange(withhold(exchange))
            self.masked += masked
            content = content_of(data if kept == exchange else orjson.dumps(kept))
            self._exchanges[sha256], self.contents[content.pk] = (exchange["position"], content.pk), content
        position, stored = self._exchanges[sha256]
        if position != row["position"]:
            raise damaged(f"{name} is filed under the wrong number.")
        return BundleExchange(position=position, content_id=stored)

    def _masked(self, value: Any, mask: Callable[[str], Masked]) -> Any:
        value, count = mask_json(value, mask)
        self.masked += count
        return value
