"""The pieces of a text that show the words of a query."""

import re
from itertools import islice, pairwise

from hcom_cli.shared.text.terminal import safe_text
from hcom_cli.shared.wire.search import PieceJSON
from hcomsite.search.query import Query

_ENDING = re.compile(r"(?<=\w{3})(?:(?<=(\w))\1?(?:ing|ed)|ations?|ions?|ies|es|ly|[sey])$")
_LEAD, _LENGTH = 60, 220
_MOST_PASSAGES, _MATCHES_COMPARED = 3, 200


def _pattern(query: Query) -> re.Pattern[str]:
    """A group for each term. The index matches by stem, so a word's other endings are marked too."""
    stems = [rf"{_ENDING.sub('', word.lower())}[^\W_]{{0,6}}" for (word,) in query.terms[len(query.phrases) :]]
    terms = "|".join(f"({term})" for term in (*query.phrase_patterns, *stems))
    return re.compile(rf"(?<![^\W_])(?:{terms})(?![^\W_])", re.IGNORECASE)


def excerpt_of(texts: list[str], query: Query) -> list[PieceJSON]:
    """One line, from around the first match in each text that shows another term."""
    pattern = _pattern(query)
    passages: list[str] = []
    shown: set[int | None] = set()
    for text in texts:
        if len(shown) == len(query.terms) or len(passages) == _MOST_PASSAGES:
            break
        text = safe_text(text)
        matches = islice(pattern.finditer(text), _MATCHES_COMPARED)
        if first := next((match for match in matches if match.lastindex not in shown), None):
            passages.append(_passage(text, *first.span()))
            shown |= {match.lastindex for match in pattern.finditer(passages[-1])}
    line = re.sub("…( …)+", "…", " … ".join(passages))
    line = line or _passage(safe_text(next(filter(None, texts), "")), 0, 0)
    cuts = [0, *(end for match in pattern.finditer(line) for end in match.span()), len(line)]
    pieces = (line[start:end] for start, end in pairwise(cuts))
    return [{"text": piece, "marked": place % 2 == 1} for place, piece in enumerate(pieces) if piece]


def _passage(text: str, first: int, last: int) -> str:
    start = 0
    if first > _LEAD and len(text) > _LENGTH:
        start = text.find(" ", first - _LEAD, first) + 1 or first
    end = max(start + _LENGTH, last)
    return f"{'… ' if start else ''}{' '.join(text[start:end].split())}{' …' if text[end:].strip() else ''}"


def best_line(lines: list[str], query: Query) -> int:
    """The number of the first line that has the most of the terms."""
    text = "\n".join(lines)
    terms: dict[int, set[int | None]] = {}
    line, offset = 1, 0
    for match in islice(_pattern(query).finditer(text), _MATCHES_COMPARED):
        line, offset = line + text.count("\n", offset, match.start()), match.start()
        terms.setdefault(line, set()).add(match.lastindex)
        if len(terms[line]) == len(query.terms):
            break
    return max(terms, key=lambda number: len(terms[number]), default=1)
