"""The piece of a text that shows the words of a query."""

import re
from collections.abc import Sequence

from hcom_cli.shared.text.terminal import safe_text
from hcom_cli.shared.wire.search import PieceJSON

_ENDING = re.compile(r"(?<=\w{3})(?:(?<=(\w))\1?(?:ing|ed)|ations?|ions?|ies|es|ly|[sey])$")
_LEAD, _LENGTH = 60, 220


def excerpt_of(text: str, words: Sequence[str]) -> list[PieceJSON]:
    """One line from around the first match. The index matches by stem, so a word's other endings are marked too."""
    text = safe_text(text)
    stems = "|".join(_ENDING.sub("", word.lower()) for word in words)
    pattern = re.compile(rf"(?<![^\W_])((?:{stems})[^\W_]{{0,6}})(?![^\W_])", re.IGNORECASE)
    first = pattern.search(text)
    start = 0
    if first and first.start() > _LEAD and len(text) > _LENGTH:
        start = text.find(" ", first.start() - _LEAD, first.start()) + 1 or first.start()
    end = max(start + _LENGTH, first.end() if first else 0)
    line = f"{'… ' if start else ''}{' '.join(text[start:end].split())}{' …' if text[end:].strip() else ''}"
    return [{"text": piece, "marked": place % 2 == 1} for place, piece in enumerate(pattern.split(line)) if piece]
