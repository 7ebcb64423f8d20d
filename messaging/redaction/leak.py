"""A text that a moderator wants gone, and where another text holds it."""

import unicodedata
from collections.abc import Iterator

from messaging.lib.errors import Refused
from messaging.redaction.forms import Span, bare, occurrences, spans_in_original, with_marks
from messaging.secrets.masking import MASK
from messaging.selectors.messages import REDACTION_MARK

SHORTEST = 6
# Commands and status details are cut at this length, with nothing to show it.
SILENT_CUT = 500
# No stored text is cut later than that, and a character takes up to four bytes.
_LONGEST_PART = 4 * SILENT_CUT
_ELLIPSES = (b"...", "…".encode())


class Leak:
    def __init__(self, pasted: str) -> None:
        # A copy from a page or a chat can bring non-breaking and zero-width spaces with it.
        visible = "".join(" " if unicodedata.category(one) == "Zs" else one for one in pasted)
        visible = "".join(one for one in visible if unicodedata.category(one) != "Cf")
        self.exact = pasted.strip().encode()
        self.bare = bare(f"\n{visible}".encode())
        if len(self.bare) < SHORTEST:
            raise Refused("too_short", f"The text needs {SHORTEST} characters or more, not counting spaces and quotes.")
        if any(self.bare in bare(mark.encode()) for mark in (REDACTION_MARK, MASK)):
            raise Refused("is_a_mark", "That is part of the mark that stands in place of a removed text.")

    def may_be_in(self, data: bytes) -> bool:
        """Quick, and never wrongly false, also for JSON that has not been parsed."""
        bared = bare(data)
        return self.bare[:SHORTEST] in bared or self.bare[-SHORTEST:] in bared or self.exact in data

    def redact(self, text: str, mark: str = REDACTION_MARK) -> tuple[str, int]:
        """The text with a mark in each place that held the leak, and how many places there were."""
        data, is_cut = text.encode(), len(text) == SILENT_CUT
        spans = spans_in_original(data, list(self._bare_spans(bare(data), is_cut)))
        spans += _whole(data, self.exact)
        if not spans:
            return text, 0
        redacted, count = with_marks(data, spans, mark)
        # The text's length no longer shows that it was cut, and it may end with part of another leak.
        return f"{redacted}…" if is_cut else redacted, count

    def _bare_spans(self, bared: bytes, is_cut: bool) -> Iterator[Span]:
        """The whole text, its beginning up to a cut, and its end where masking took only its beginning."""
        yield from _whole(bared, self.bare)
        cuts = [place for ellipsis in _ELLIPSES for place in occurrences(bared, ellipsis)]
        reach = min(len(self.bare), _LONGEST_PART)
        for cut in [*cuts, len(bared)] if is_cut else cuts:
            if length := _overlap(bared[max(cut - reach, 0) : cut], self.bare[:reach]):
                yield cut - length, cut
        for _, start in _whole(bared, MASK.encode()):
            if length := _overlap(self.bare[-reach:], bared[start : start + reach]):
                yield start, start + length


def _whole(data: bytes, part: bytes) -> Iterator[Span]:
    end = 0
    while (start := data.find(part, end)) >= 0:
        end = start + len(part)
        yield start, end


def _overlap(left: bytes, right: bytes) -> int:
    """The length of the longest end of `left` that begins `right`, or 0 if that is too short to tell by."""
    lengths = (len(left) - start for start in occurrences(left, right[:SHORTEST]) if right.startswith(left[start:]))
    return next(lengths, 0) if len(right) >= SHORTEST else 0
