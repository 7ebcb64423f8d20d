"""A text that a moderator wants gone, and where another text holds it."""

import unicodedata
from collections.abc import Iterator
from os.path import commonprefix

from messaging.lib.errors import Refused
from messaging.redaction.forms import Span, bare, occurrences, spans_in_original, with_marks
from messaging.secrets.masking import MASK
from messaging.selectors.messages import REDACTION_MARK

SHORTEST = 6
# Commands and status details are cut at this length, with nothing to show it.
_SILENT_CUT = 500
_ELLIPSES = (b"...", "…".encode())


class Leak:
    def __init__(self, pasted: str) -> None:
        # A copy from a page or a chat can bring non-breaking and zero-width spaces with it.
        visible = "".join(" " if one.isspace() and one != "\n" and one != "\t" else one for one in pasted)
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
        data, is_cut = text.encode(), len(text) == _SILENT_CUT
        spans = spans_in_original(data, list(self._bare_spans(bare(data), is_cut)))
        spans += [(start, start + len(self.exact)) for start in occurrences(data, self.exact)]
        if not spans:
            return text, 0
        redacted, count = with_marks(data, spans, mark)
        # Its length no longer shows that it was cut, and it may end with part of another leak.
        return f"{redacted}…" if is_cut else redacted, count

    def _bare_spans(self, bared: bytes, is_cut: bool) -> Iterator[Span]:
        """The whole text, its beginning up to a cut, and its end where masking took only its beginning."""
        length = len(self.bare)
        yield from ((start, start + length) for start in occurrences(bared, self.bare))
        for start in occurrences(bared, self.bare[:SHORTEST]):
            end = start + len(commonprefix([bared[start : start + length], self.bare]))
            # The text's next character may be a full stop too, so the ellipsis can begin within what matched.
            if (is_cut and end == len(bared)) or any(one in bared[end - 2 : end + 3] for one in _ELLIPSES):
                yield start, end
        for start in occurrences(bared, self.bare[-SHORTEST:]):
            end = start + SHORTEST
            start = end - len(commonprefix([bared[max(end - length, 0) : end][::-1], self.bare[::-1]]))
            if bared.endswith(MASK.encode(), 0, start):
                yield start, end
