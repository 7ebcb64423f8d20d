"""The words of a query, and the piece of a text that shows them."""

import re
import unicodedata
from collections.abc import Sequence

from hcom_cli.shared.text.terminal import safe_text
from hcom_cli.shared.wire.search import PieceJSON
from messaging.lib.errors import Refused

_MOST_WORDS = 32
_LONGEST_WORD = 256
_ENDING = re.compile(r"(?<=\w{3})(?:(?<=(\w))\1?(?:ing|ed)|ations?|ions?|ies|es|ly|[sey])$")
_LEAD, _LENGTH = 60, 220


def words_of(query: str) -> list[str]:
    """Punctuation only parts words, so nothing in a query is an operator."""
    # Letters, numbers and marks, as in the index. A regular expression's \w would leave out the vowels of many scripts.
    spaced = "".join(one if unicodedata.category(one)[0] in "LNM" else " " for one in query)
    words = list(dict.fromkeys(spaced.split()))
    if len(words) > _MOST_WORDS or any(len(word) > _LONGEST_WORD for word in words):
        raise Refused("too_large", f"A search takes at most {_MOST_WORDS} words, of {_LONGEST_WORD} letters each.")
    return words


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
