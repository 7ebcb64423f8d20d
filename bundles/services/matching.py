"""Which events and exchanges a bundle's refs mean, settled once, when it is made."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import orjson
from django.db.models import Q, QuerySet

from bundles import limits
from bundles.models import BundleExchange
from bundles.refs import Span, TranscriptRef, assign_exchanges, merge_spans
from bundles.services.contents import content_of, store_contents
from hcom_cli.shared.text.exchanges import unread_text
from hcom_cli.shared.wire.transcripts import ExchangeJSON
from messaging.models import Event, Exchange
from messaging.secrets.masking import MASK
from messaging.selectors.failures import recent_runs
from messaging.selectors.transcripts import DETAIL_LEVELS, DETAILED_NOTES, FULL_NOTES, at_detail, present_exchanges

# With many more, the planner gives up on the index and reads the whole log.
_RANGES_PER_QUERY = 20
_EXCHANGES_PER_BATCH = 50
# Transcripts are masked as they are uploaded, which leaves one of these.
_MARKS_OF_SECRETS = (MASK.encode(), b"[not stored: ")


@dataclass
class MatchedEvents:
    ids: list[int]
    size: int
    warnings: list[str]


@dataclass
class FrozenExchanges:
    rows: list[BundleExchange] = field(default_factory=list)
    size: int = 0
    warnings: list[str] = field(default_factory=list)


def match_events(spans: Sequence[Span]) -> MatchedEvents:
    rows = _within(Event.objects.values_list("id", "message__size"), "id", spans, limits.EVENTS, "events")
    ids = [event_id for event_id, _ in rows]
    return MatchedEvents(ids, sum(size or 0 for _, size in rows), _absences("Events", spans, ids))


def freeze_exchanges(
    transcript: QuerySet[Exchange], refs: Sequence[TranscriptRef], *, is_handoff: bool = False
) -> FrozenExchanges:
    """Store each exchange at its detail, and return rows that still lack their bundle. Call inside `writing()`."""
    spans = [ref.span for ref in refs]
    found = _within(transcript.values_list("position", "id"), "position", spans, limits.EXCHANGES, "exchanges")
    positions = [position for position, _ in found]
    assigned = assign_exchanges(refs, positions)
    frozen = FrozenExchanges(warnings=_absences("Exchanges", spans, positions))
    with_secrets = []
    unread: list[str] = []
    runs = recent_runs(transcript if is_handoff else transcript.filter(position__in=_at_least("detailed", assigned)))
    told = _at_least("full", assigned)
    # A summary tells of all the exchanges before it, so it goes only where all of those do.
    whole_up_to = next((number for number, position in enumerate(told) if position != number + 1), len(told))
    for batch in _batches(found, _EXCHANGES_PER_BATCH):
        sources = list(Exchange.objects.filter(pk__in=[pk for _, pk in batch]).order_by("position"))
        needs_tools = any(assigned[source.position].detail == "detailed" for source in sources)
        contents = []
        for source, whole in zip(
            sources, present_exchanges(sources, "detailed" if needs_tools else "full", with_ending=True), strict=True
        ):
            if source.position in runs:
                whole["runs"] = runs[source.position]
            if not is_handoff and source.position > whole_up_to:
                whole.pop("summary", None)
            keep = _kept_by_handoff(is_last=source.position == positions[-1]) if is_handoff else ()
            data = orjson.dumps(_with_notes(whole, assigned[source.position].detail, keep))
            unread += whole.get("unread", ())
            contents.append(content_of(data))
            held = None if source.redacted else contents[-1].pk
            frozen.rows.append(BundleExchange(position=source.position, source_id=source.pk, content_id=held))
            frozen.size += len(data)
            if any(mark in data for mark in _MARKS_OF_SECRETS):
                with_secrets.append(Span(source.position, source.position))
        limits.check_bytes(frozen.size)
        store_contents(content for content, source in zip(contents, sources, strict=True) if not source.redacted)
    if with_secrets:
        frozen.warnings.append(f"Credentials are masked in the transcript, in {_listed(merge_spans(with_secrets))}.")
    if unread:
        frozen.warnings.append(f"Some of the session's file could not be read: {unread_text(unread)}.")
    return frozen


def _at_least(detail: str, assigned: dict[int, TranscriptRef]) -> list[int]:
    levels = DETAIL_LEVELS[DETAIL_LEVELS.index(detail) :]
    return sorted(position for position, ref in assigned.items() if ref.detail in levels)


def _with_notes(whole: ExchangeJSON, detail: str, keep: Sequence[str]) -> ExchangeJSON:
    """`whole` may be at the full level and yet have the notes of the detailed one."""
    return at_detail({**whole, "detail": "detailed"}, detail, keep)


def _kept_by_handoff(*, is_last: bool) -> Sequence[str]:
    return (*FULL_NOTES, *DETAILED_NOTES, *(["answer"] if is_last else []))


def _within(rows: QuerySet[Any, Any], column: str, spans: Sequence[Span], limit: int, things: str) -> list[Any]:
    """Ascending. It reads at most one row past the limit, however wide the spans are."""
    found: list[Any] = []
    merged = merge_spans(spans)
    conditions = [Q((f"{column}__in", [span.first for span in merged if span.width == 1]))]
    for batch in _batches([span for span in merged if span.width > 1], _RANGES_PER_QUERY):
        conditions.append(Q(*((f"{column}__range", tuple(span)) for span in batch), _connector=Q.OR))
    for condition in conditions:
        found += rows.filter(condition)[: limit + 1 - len(found)]
        limits.check_count(len(found), limit, things)
    return sorted(found)


def _batches(items: Sequence[Any], size: int) -> Iterator[Sequence[Any]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def _absences(things: str, spans: Sequence[Span], found: Sequence[int]) -> list[str]:
    counts = {span: len(span.select_from(found)) for span in spans}
    absent = [span for span, count in counts.items() if not count]
    partial = [f"{span} has {count}" for span, count in counts.items() if 0 < count < span.width]
    warnings = [f"{things} not found: {_listed(absent)}."] if absent else []
    return warnings + ([f"Some {things.lower()} not found: {_listed(partial)}."] if partial else [])


def _listed(items: Sequence[object]) -> str:
    return ", ".join(map(str, items[:20])) + (f" and {len(items) - 20:,} more" if len(items) > 20 else "")
