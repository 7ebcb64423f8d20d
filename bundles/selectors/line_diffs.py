"""Line diffs in bounded time. difflib takes minutes on a large file with many changes, and the server runs no git."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Indel, Levenshtein

_CONTEXT = 3
# The shortest diff needs a bit of memory for each pair of lines.
_PAIRS_FOR_THE_SHORTEST = 200_000_000
# For longer texts the work is their lines times their edits. Past this, all between the equal ends is one change.
_MOST_WORK = 1_000_000_000


class _Edit(NamedTuple):
    old_start: int
    old_end: int
    new_start: int
    new_end: int


def unified_diff(old_text: str, new_text: str) -> str:
    """The hunks, with no header. Only LF ends a line, and CRLF is read as LF."""
    old, new = _lines(old_text), _lines(new_text)
    return "".join(line for hunk in _hunks(_edits(old, new)) for line in _hunk_lines(hunk, old, new))


def _lines(text: str) -> list[str]:
    *lines, unended = text.replace("\r\n", "\n").split("\n")
    return [*lines, f"{unended}\n\\ No newline at end of file"] if unended else lines


def _edits(old: list[str], new: list[str]) -> Iterator[_Edit]:
    start = _equal_run(old, new)
    tail = _equal_run(old[start:][::-1], new[start:][::-1])
    old_end, new_end = len(old) - tail, len(new) - tail
    kept = [(start + left, start + right) for left, right in _kept_lines(old[start:old_end], new[start:new_end])]
    for (left, right), (next_left, next_right) in pairwise([(start - 1, start - 1), *kept, (old_end, new_end)]):
        if next_left > left + 1 or next_right > right + 1:
            yield _Edit(left + 1, next_left, right + 1, next_right)


def _equal_run(old: list[str], new: list[str]) -> int:
    unequal = (number for number, (left, right) in enumerate(zip(old, new, strict=False)) if left != right)
    return next(unequal, min(len(old), len(new)))


def _kept_lines(old: list[str], new: list[str]) -> Iterator[tuple[int, int]]:
    """Each one's place in both texts. Most edits make lines that only one side has, and those need no search."""
    in_new = set(new)
    codes = {line: code for code, line in enumerate(dict.fromkeys(old)) if line in in_new}
    old_places, new_places = ([place for place, line in enumerate(side) if line in codes] for side in (old, new))
    left, right = [codes[old[place]] for place in old_places], [codes[new[place]] for place in new_places]
    if len(left) * len(right) <= _PAIRS_FOR_THE_SHORTEST:
        edits = Indel.editops(left, right)
    else:
        most_edits = _MOST_WORK // max(len(left), len(right))
        if (distance := Levenshtein.distance(left, right, score_cutoff=most_edits)) > most_edits:
            return
        edits = Levenshtein.editops(left, right, score_hint=distance)
    for run in edits.as_matching_blocks():
        yield from zip(old_places[run.a : run.a + run.size], new_places[run.b : run.b + run.size], strict=True)


def _hunks(edits: Iterator[_Edit]) -> list[list[_Edit]]:
    hunks: list[list[_Edit]] = []
    for edit in edits:
        if not hunks or edit.old_start - hunks[-1][-1].old_end > 2 * _CONTEXT:
            hunks.append([])
        hunks[-1].append(edit)
    return hunks


def _hunk_lines(edits: list[_Edit], old: list[str], new: list[str]) -> Iterator[str]:
    first, last = edits[0], edits[-1]
    before, after = min(_CONTEXT, first.old_start), min(_CONTEXT, len(old) - last.old_end)
    place = first.old_start - before
    yield f"@@ -{_span(place, last.old_end + after)} +{_span(first.new_start - before, last.new_end + after)} @@\n"
    for edit in edits:
        yield from (f" {line}\n" for line in old[place : edit.old_start])
        yield from (f"-{line}\n" for line in old[edit.old_start : edit.old_end])
        yield from (f"+{line}\n" for line in new[edit.new_start : edit.new_end])
        place = edit.old_end
    yield from (f" {line}\n" for line in old[place : place + after])


def _span(start: int, end: int) -> str:
    """An empty span is numbered by the line before it."""
    return f"{start + 1 if end > start else start},{end - start}"
