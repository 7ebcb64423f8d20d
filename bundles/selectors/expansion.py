"""All that bundles hold, in a number of queries that does not depend on how many they are, or how large."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from bundles.models import Bundle
from bundles.refs import assign_exchanges, events_not_found, parse_event_refs, parse_transcript_refs
from bundles.selectors.bundles import present_bundle, whole_lineage
from bundles.selectors.events import events_of
from bundles.selectors.exchanges import exchanges_of
from bundles.selectors.files import files_of
from bundles.selectors.opening import opening_of
from bundles.selectors.saved_texts import read_texts
from bundles.selectors.trees import trees_of
from hcom_cli.shared.wire.bundles import ExpansionJSON, RangeJSON
from hcom_cli.shared.wire.files import ExcerptJSON, FileJSON
from hcom_cli.shared.wire.transcripts import ExchangeJSON
from messaging.selectors.transcripts import DETAIL_LEVELS, at_detail


def expand(bundle: Bundle, seen_from: str | None, *, contents: bool = False) -> ExpansionJSON:
    """With `contents`, each saved file has its `text`."""
    return _expand_all([bundle], seen_from, contents)[0]


def expand_lineage(bundle: Bundle, seen_from: str | None, *, contents: bool = False) -> list[ExpansionJSON]:
    """The whole chain, oldest first. What several bundles hold appears once."""
    expansions = _expand_all(whole_lineage(bundle), seen_from, contents)
    seen: set[Any] = set()

    def is_new(*key: Any) -> bool:
        size = len(seen)
        seen.add(key)
        return len(seen) > size

    for one in expansions:
        one["files"] = [
            file
            for file in one["files"]
            if is_new(file["path"], file["sha256"], file["saved"], file["diff_sha256"], str(file["line_ranges"]))
        ]
        # An imported event's id is another server's, and may stand for a different event here.
        one["events"] = [event for event in one["events"] if is_new(event["id"], str(event["timestamp"]))]
    _drop_repeated_exchanges(expansions)
    return expansions


def _expand_all(bundles: Sequence[Bundle], seen_from: str | None, contents: bool) -> list[ExpansionJSON]:
    files, events, exchanges = files_of(bundles), events_of(bundles, seen_from), exchanges_of(bundles)
    trees = trees_of(bundles)
    _add_texts([file for some in files.values() for file in some], contents)
    return [
        {
            **present_bundle(bundle, seen_from),
            # The last bundle's opening stands for a whole chain.
            "opening": opening_of(bundle, seen_from) if bundle is bundles[-1] else [],
            "tree": trees.get(bundle.pk),
            "files": files[bundle.pk],
            "transcript": _ranges(bundle, exchanges[bundle.pk]),
            "events": events[bundle.pk],
            "events_not_found": events_not_found(
                parse_event_refs(bundle.refs["events"]), [event["id"] for event in events[bundle.pk]]
            ),
        }
        for bundle in bundles
    ]


def _add_texts(files: list[FileJSON], contents: bool) -> None:
    wanted = [file["diff_sha256"] for file in files]
    wanted += [file["saved_sha256"] for file in files if contents or file["line_ranges"]]
    texts = read_texts(wanted)
    for file in files:
        if file["diff_sha256"]:
            file["diff"] = texts[file["diff_sha256"]]
        if file["saved_sha256"] and file["line_ranges"]:
            file["excerpts"] = _excerpts(texts[file["saved_sha256"]], file["line_ranges"])
        if file["saved_sha256"] and contents:
            file["text"] = texts[file["saved_sha256"]]


def _excerpts(text: str, line_ranges: list[list[int]]) -> list[ExcerptJSON]:
    lines = text.removesuffix("\n").split("\n")
    return [
        {"first": first, "last": min(last, len(lines)), "text": "\n".join(lines[first - 1 : last]) + "\n"}
        for first, last in line_ranges
        if first <= len(lines)
    ]


def _ranges(bundle: Bundle, exchanges: dict[int, ExchangeJSON]) -> list[RangeJSON]:
    """The exchanges under the ref that shows each. A ref that another outdoes in all its exchanges is left out."""
    refs, positions = parse_transcript_refs(bundle.refs["transcript"]), sorted(exchanges)
    shown = defaultdict(list)
    for position, ref in sorted(assign_exchanges(refs, positions).items()):
        shown[ref].append(exchanges[position])
    return [
        {"range": str(ref.span), "detail": ref.detail, "exchanges": shown[ref]}
        for ref in refs
        if shown[ref] or not ref.span.select_from(positions)
    ]


def _drop_repeated_exchanges(expansions: list[ExpansionJSON]) -> None:
    """An exchange may have been frozen twice: at another detail, or before it was finished or undone."""
    kept: defaultdict[Any, list[ExchangeJSON]] = defaultdict(list)
    for one in expansions:
        for exchange in (exchange for part in one["transcript"] for exchange in part["exchanges"]):
            copies = kept[one["transcript_of"], exchange["position"], exchange["timestamp"]]
            if not any(at_detail(earlier, exchange["detail"]) == exchange for earlier in copies):
                level = len(DETAIL_LEVELS) if exchange.get("undone") else DETAIL_LEVELS.index(exchange["detail"])
                copies[:] = [*(copy for copy in copies if DETAIL_LEVELS.index(copy["detail"]) > level), exchange]
    identities = {id(exchange) for copies in kept.values() for exchange in copies}
    for one in expansions:
        not_found = [part for part in one["transcript"] if not part["exchanges"]]
        for part in one["transcript"]:
            part["exchanges"] = [exchange for exchange in part["exchanges"] if id(exchange) in identities]
        one["transcript"] = [part for part in one["transcript"] if part["exchanges"]] + not_found
