"""Private keys. Each is a span for each line, so that what stands before a line (a diff's sign, a number) stays."""

import re
from collections.abc import Iterator
from itertools import pairwise

from messaging.secrets.rules import Span

_MARKER = re.compile(rb"-----(BEGIN|END) [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----")
# A leading "+" is left alone, as it may be a diff's; so is the letter of an escaped line break.
_LINE = re.compile(rb"(?<!\\)[A-Za-z0-9/][A-Za-z0-9+/=]{39,}")
_LAST_LINE = re.compile(rb"(?<!\\)[A-Za-z0-9/][A-Za-z0-9+/=]{3,}")
_LINE_GAP = 160


def find_private_keys(data: bytes) -> Iterator[list[Span]]:
    """The lines after a BEGIN marker or before an END marker: a diff or a cut-off output may show only one of them."""
    for before, after in pairwise([None, *_MARKER.finditer(data), None]):
        start, end = before.end() if before else 0, after.start() if after else len(data)
        opened, closed = before and before[1] == b"BEGIN", after and after[1] == b"END"
        if not opened and not closed:
            continue
        lines = [line.span() for line in _LINE.finditer(data, start, end)]
        lines = _adjacent(lines, start) if opened else _adjacent(lines[::-1], end)[::-1]
        if lines and closed and end - lines[-1][1] <= _LINE_GAP:
            lines += [line.span() for line in _LAST_LINE.finditer(data, lines[-1][1], end)]
        if lines:
            yield lines


def _adjacent(lines: list[Span], marker: int) -> list[Span]:
    """The leading lines that follow each other closely, going away from a marker in either direction."""
    for count, (previous, line) in enumerate(pairwise([(marker, marker), *lines])):
        if max(line[0] - previous[1], previous[0] - line[1]) > _LINE_GAP:
            return lines[:count]
    return lines
