"""The values of a Kubernetes Secret, which can have any name and form, in YAML or in indented JSON."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import count

from messaging.secrets.rules import Span
from messaging.secrets.values import is_literal

_KIND = re.compile(rb"kind\"?: [\"']?Secret\b")
# A listing's line number is passed over, and a diff's sign counts as indent.
_LINE = re.compile(
    rb"^(?: {0,8}\d{1,7}[\t?])?(?P<indent>(?:\+|-(?!--\s))?(?: |- )*+)"
    rb"(?P<text>(?:\"?(?P<key>[\w.-]++)\"?:(?: +|(?=\s)))?(?P<value>[^\r\n]*))",
    re.MULTILINE,
)
_SCALAR = re.compile(rb"\"([^\"]+)\"|'([^']+)'|([^\s#|>{\[\"'&*!](?:\S| (?=[^\s#]))*+)")


def find_secret_data(data: bytes) -> Iterator[Span]:
    if not _KIND.search(data):
        return
    values: defaultdict[int, list[Span]] = defaultdict(list)
    secrets = set()
    # The indent of the `data` key that is being read with its mapping, and of the key whose block of text is.
    section: tuple[int, int] | None = None
    block: int | None = None
    for line, indent, mapping in _lines(data):
        if section and indent > section[0]:
            if block is not None and indent > block:
                if is_literal(line["text"]):
                    values[section[1]].append(line.span("text"))
                continue
            block = indent if line["key"] and line["value"].startswith((b"|", b">")) else None
            scalar = line["key"] and _SCALAR.match(data, *line.span("value"))
            if scalar and is_literal(scalar[scalar.lastindex or 0]):
                values[section[1]].append(scalar.span(scalar.lastindex or 0))
            continue
        section, block = (indent, mapping) if line["key"] in (b"data", b"stringData") else None, None
        if line["key"] == b"kind" and _KIND.search(line["text"]):
            secrets.add(mapping)
    for mapping in secrets:
        yield from values[mapping]


def _lines(data: bytes) -> Iterator[tuple[re.Match[bytes], int, int]]:
    """Each line with its indent, and a number that it shares with the other keys of its mapping."""
    numbers = count()
    unclosed: list[tuple[int, int]] = []
    for line in _LINE.finditer(data):
        if not line["text"] or line["text"].startswith((b"#", b"{{")):
            continue
        indent = len(line["indent"])
        if line["text"].rstrip() == b"---":
            unclosed.clear()
        # A list's dash starts a new mapping at the same indent.
        while unclosed and unclosed[-1][0] > indent - line["indent"].endswith(b"- "):
            unclosed.pop()
        if not unclosed or unclosed[-1][0] < indent:
            unclosed.append((indent, next(numbers)))
        yield line, indent, unclosed[-1][1]
