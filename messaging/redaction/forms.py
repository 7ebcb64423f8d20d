"""Seeing one text through the forms that it takes in the store, and putting a mark in its place.

Two texts are compared bare: without white space, quotes, escapes, colours, or what a diff, a numbered listing or
delivered mail puts before a line. Everything here works on UTF-8.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

import orjson

Span = tuple[int, int]

# A plus is a diff's mark, or a space in a query string.
_IGNORED = b" \t\r\n\f\v\\\"'+"
_LINE_START = r"(?: {0,8}\d{1,7}(?:\t|\\{1,4}t|→))?[-+>| \t]*"
_ESCAPE = re.compile(
    (
        rf"\n{_LINE_START}|\\n{_LINE_START}|\\[rt]|\x1b\[[0-9;]*m|\\u001[bB]\[[0-9;]*m"
        r"|%5[cC][nrt]|%(?:25)*[0-9a-fA-F]{2}"
        r"|\\u[dD][89abAB][0-9a-fA-F]{2}\\{1,4}u[dD][c-fC-F][0-9a-fA-F]{2}|\\u(?![dD][89a-fA-F])[0-9a-fA-F]{4}"
    ).encode()
)
_LINE_BREAK = re.compile(rf"((?:\r?\n|(?:\\{{1,4}}r)?\\{{1,4}}n){_LINE_START})".encode())
_LONGEST_PIECE = 4096


def bare(data: bytes) -> bytes:
    return _ESCAPE.sub(_unescaped, data).translate(None, _IGNORED)


def _unescaped(match: re.Match[bytes]) -> bytes:
    escape = match[0]
    if escape.startswith(b"%") and escape[-1] not in b"nrt":
        return bytes([int(escape[-2:], 16)])
    if escape.startswith(b"\\u") and not escape.endswith(b"m"):
        character: str = orjson.loads(b'"%s"' % re.sub(rb"\\+", rb"\\", escape))
        return character.encode()
    return b""


def occurrences(data: bytes, part: bytes) -> Iterator[int]:
    start = -1
    while (start := data.find(part, start + 1)) >= 0:
        yield start


def spans_in_original(data: bytes, bare_spans: Sequence[Span]) -> list[Span]:
    """Where these spans of `bare(data)` lie in `data`."""
    wanted = sorted({place for start, end in bare_spans for place in (start, end - 1)}, reverse=True)
    sources: dict[int, Span] = {}
    passed = 0
    for start, end, decoded in _pieces(data):
        if not wanted:
            break
        length = len((data[start:end] if decoded is None else decoded).translate(None, _IGNORED))
        if wanted[-1] < passed + length:
            kept = [place for place in range(start, end) if data[place] not in _IGNORED]
            while wanted and (nth := wanted[-1] - passed) < length:
                sources[wanted.pop()] = (kept[nth], kept[nth] + 1) if decoded is None else (start, end)
        passed += length
    return [(sources[start][0], sources[end - 1][1]) for start, end in bare_spans]


def _pieces(data: bytes) -> Iterator[tuple[int, int, bytes | None]]:
    """Each escape with what it stands for, and each short stretch of ordinary text with None."""
    position = 0
    for escape in _ESCAPE.finditer(data):
        yield from _stretches(position, escape.start())
        yield *escape.span(), _unescaped(escape)
        position = escape.end()
    yield from _stretches(position, len(data))


def _stretches(start: int, end: int) -> Iterator[tuple[int, int, None]]:
    return ((place, min(place + _LONGEST_PIECE, end), None) for place in range(start, end, _LONGEST_PIECE))


def with_marks(data: bytes, spans: Iterable[Span], mark: str) -> tuple[str, int]:
    """The text with a mark for each span, and how many there were. Lines keep their numbers, and diffs their form."""
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    pieces, position = [], 0
    for start, end in merged:
        parts = _LINE_BREAK.split(data[start:end])
        parts[::2] = [line and mark.encode() for line in parts[::2]]
        pieces += [data[position:start], *parts]
        position = end
    return b"".join([*pieces, data[position:]]).decode(errors="ignore"), len(merged)
