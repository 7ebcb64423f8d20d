"""Event and transcript refs. A range stays two numbers, however wide it is."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from bundles import limits
from messaging.lib.errors import Refused
from messaging.selectors.transcripts import DETAIL_LEVELS

# Eighteen digits always fit a database's 64-bit integer.
SPAN = re.compile(r"#?([0-9]{1,18})(?:\s*[-\u2013]\s*([0-9]{1,18}))?")
_ITEM = re.compile(r"[^,\s][^,]*")
EVENT_HINT = "Give ids or ranges, such as 100,105-110."
TRANSCRIPT_HINT = "Give each range a detail level, such as 3-14:normal,6:full,22-30:detailed."


class Span(NamedTuple):
    first: int
    last: int

    def __str__(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first}-{self.last}"

    @property
    def width(self) -> int:
        return self.last - self.first + 1

    def select_from(self, numbers: Sequence[int]) -> Sequence[int]:
        """Those of the ascending numbers that lie in this span."""
        return numbers[bisect_left(numbers, self.first) : bisect_right(numbers, self.last)]


class TranscriptRef(NamedTuple):
    span: Span
    detail: str

    def __str__(self) -> str:
        return f"{self.span}:{self.detail}"


def parse_event_refs(values: Iterable[str]) -> list[Span]:
    items = _items(values, limits.EVENTS, "events")
    return list(dict.fromkeys(_parse_span(item, item, "event", EVENT_HINT) for item in items))


def parse_transcript_refs(values: Iterable[str]) -> list[TranscriptRef]:
    return list(dict.fromkeys(map(_parse_transcript_ref, _items(values, limits.EXCHANGES, "exchanges"))))


def refs_to_store(events: list[Span], files: list[str], transcript: list[TranscriptRef]) -> dict[str, list[str]]:
    return {"events": list(map(str, events)), "files": files, "transcript": list(map(str, transcript))}


def events_not_found(refs: Iterable[Span], event_ids: Sequence[int]) -> list[str]:
    return [str(span) for span in refs if not span.select_from(event_ids)]


def merge_spans(spans: Iterable[Span]) -> list[Span]:
    """The fewest ascending spans that cover the same numbers."""
    merged: list[Span] = []
    for span in sorted(spans):
        if merged and span.first <= merged[-1].last + 1:
            merged[-1] = Span(merged[-1].first, max(merged[-1].last, span.last))
        else:
            merged.append(span)
    return merged


def spans_of(numbers: Iterable[int]) -> list[Span]:
    return merge_spans(Span(number, number) for number in numbers)


def assign_exchanges(refs: Sequence[TranscriptRef], positions: Sequence[int]) -> dict[int, TranscriptRef]:
    """Map each of the ascending positions to the ref that shows it: the most detailed, and of those the first."""
    assigned: dict[int, TranscriptRef] = {}
    best_first = sorted(refs, key=lambda ref: -DETAIL_LEVELS.index(ref.detail))
    for ref in reversed(best_first):
        assigned.update(dict.fromkeys(ref.span.select_from(positions), ref))
    return assigned


def _items(values: Iterable[str], limit: int, things: str) -> list[str]:
    found = (item for value in values for item in _ITEM.finditer(value))
    items = [item[0].rstrip() for item in islice(found, limit + 1)]
    limits.check_count(len(items), limit, things)
    return items


def _parse_transcript_ref(item: str) -> TranscriptRef:
    numbers, _, detail = item.partition(":")
    span = _parse_span(numbers.strip(), item, "transcript", TRANSCRIPT_HINT)
    if (level := detail.strip().lower()) not in DETAIL_LEVELS:
        raise _bad_ref("transcript", item, "it needs a detail level: normal, full or detailed", TRANSCRIPT_HINT)
    return TranscriptRef(span, level)


def _parse_span(text: str, item: str, kind: str, hint: str) -> Span:
    if not (match := SPAN.fullmatch(text)):
        raise _bad_ref(kind, item, "it is not a number or a range of numbers of up to 18 digits", hint)
    span = Span(int(match[1]), int(match[2] or match[1]))
    if span.first > span.last:
        raise _bad_ref(kind, item, "the range runs backwards", hint)
    return span


def _bad_ref(kind: str, item: str, reason: str, hint: str) -> Refused:
    return Refused("bad_ref", f"Bad {kind} ref {item[:80]!r}: {reason}.", hint=hint)
