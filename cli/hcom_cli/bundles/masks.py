"""Between a masked copy and a text that has the real values: hiding them for a comparison, or putting them back."""

import codecs
import difflib
import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from hcom_cli.bundles.linediff import changed_ranges
from hcom_cli.errors import CliError
from hcom_cli.shared.text.decoding import decode_text

MASK = re.compile(r"\[masked\]|\[redacted by a moderator\]")
# The server keeps a masked copy as UTF-8, whichever of these the original was in.
_ENCODINGS = (
    (b"", "utf-8"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (b"", "cp1252"),
)
# Lines that share both ends, or lines near a change, that are tried for one line. It keeps the work linear.
_MOST_TRIED = 20
_LEAD_IN = re.compile(r"\w*\W*$")


class Unmasked(NamedTuple):
    data: bytes
    # The lines that may not be as their author had them. None are left if the hash says that the whole is.
    doubtful: frozenset[str] = frozenset()


def masked_like(saved: str, current: str) -> str:
    """The current text with the saved copy's masks put back, so that a masked line is no change and shows no secret."""
    saved_lines = dict.fromkeys(lines_of(saved))
    by_ends: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    end_lengths: defaultdict[str, set[int]] = defaultdict(set)
    for line in filter(MASK.search, saved_lines):
        first, *_, last = MASK.split(line)
        by_ends[first, last].append(line)
        end_lengths[first].add(len(last))
    start_lengths = sorted({len(first) for first in end_lengths}, reverse=True)

    def candidates(line: str) -> Iterator[str]:
        for first in (line[:length] for length in start_lengths):
            for length in sorted(end_lengths.get(first, ()), reverse=True):
                yield from by_ends.get((first, line[len(line) - length :]), [])[:_MOST_TRIED]

    return "\n".join(
        line if line in saved_lines else next((masked for masked in candidates(line) if _fits(line, masked)), line)
        for line in lines_of(current)
    )


def unmask(saved: bytes, sha256: str, known: bytes, moved_from: bytes = b"") -> Unmasked:
    """Fill a masked copy's masks from `known`, the reader's version of the file. `sha256` is that of the original.

    No mask takes the place of a line of `known`: if its value cannot be found there, that line stays as it was.
    """
    saved_text, known_text = saved.decode(errors="replace"), text_or_nothing(known or moved_from)
    masked, real = lines_of(saved_text), lines_of(known_text)
    lines, unsure = _filled(masked, real, lines_of(masked_like(saved_text, known_text)))
    endings = ["\r" if line.endswith("\r") else "" for line in saved_text.split("\n")]
    forms = _encoded("\n".join(line + ending for line, ending in zip(lines, endings, strict=True)))
    if exact := [data for data in forms.values() if hashlib.sha256(data).hexdigest() == sha256]:
        return Unmasked(exact[0])
    as_known = (form for form, data in _encoded(known_text).items() if data == known and form in forms)
    # If no masked line looks changed, then the author changed a value alone, and it may be any of them.
    doubtful = unsure or [number for number, line in enumerate(masked) if MASK.search(line)]
    return Unmasked(forms[next(as_known, _ENCODINGS[0])], frozenset(lines[number] for number in doubtful))


def lines_of(text: str) -> list[str]:
    return [line.removesuffix("\r") for line in text.split("\n")]


def text_or_nothing(data: bytes) -> str:
    try:
        return decode_text(data)
    except CliError:
        return ""


def places_of(path: str, data: bytes, lines: frozenset[str]) -> str:
    """As in `conf.py:3,17`. Empty if the file has none of these lines."""
    numbers = [str(number) for number, line in enumerate(lines_of(text_or_nothing(data)), 1) if line in lines]
    return f"{path}:{','.join(numbers)}" if numbers else ""


def masked_lines_of_diff(diff: bytes, *, new_side_is_masked: bool) -> list[int]:
    """By their numbers in the new file. If that has nothing masked, a mask in its lines is the author's own text."""
    numbers, number = [], 0
    for line in lines_of(text_or_nothing(diff)):
        if header := re.match(r"@@ -\S+ \+(\d+)", line):
            number = max(int(header[1]), 1)
        elif number:
            if MASK.search(line) and (new_side_is_masked or line.startswith("-")):
                numbers.append(number)
            number += line.startswith((" ", "+"))
    return list(dict.fromkeys(numbers))


def _filled(masked: list[str], real: list[str], real_masked: list[str]) -> tuple[list[str], list[int]]:
    """The lines, and the numbers of the masked ones that are new or changed."""
    lines, unsure = list(masked), []
    hunks = changed_ranges("\n".join(real_masked) + "\n", "\n".join(masked) + "\n")
    moved = defaultdict(list)
    for number in (number for removed, _ in reversed(hunks) for number in reversed(removed)):
        moved[real_masked[number]].append(real[number])
    old = new = 0
    for removed, added in hunks:
        lines[new : added.start] = real[old : removed.start]
        old, new = removed.stop, added.stop
        for offset, number in enumerate(added):
            if not MASK.search(line := masked[number]):
                continue
            if moved[line]:
                lines[number] = moved[line].pop()
                continue
            unsure.append(number)
            nearby = removed[max(min(offset, len(removed)) - _MOST_TRIED // 2, 0) :][:_MOST_TRIED]
            replaced = [real[removed[offset]]] if len(removed) == len(added) else []
            if before := _most_like(line, [real[one] for one in nearby]) or replaced:
                lines[number] = _with_values(line, before[0]) or before[0]
    lines[new:] = real[old:]
    return lines, unsure


def _most_like(masked: str, lines: list[str]) -> list[str]:
    """The line that this one seems to be an edit of, if any. A long value would hide the likeness, so it is cut."""
    outlines = {re.sub(r"[\w+/=.-]{16,}", "", line)[:200]: line for line in lines}
    return [outlines[one] for one in difflib.get_close_matches(MASK.sub("", masked)[:200], outlines, 1, 0.55)]


def _with_values(masked: str, real: str) -> str | None:
    """The masked line with each value that follows the same words in the real one."""
    pieces = MASK.split(masked)
    line, place = pieces[0], 0
    for before, after in pairwise(pieces):
        lead_in = next(_LEAD_IN.finditer(before[-80:]))[0]
        value = re.compile(f"{re.escape(lead_in)}(.+?)(?={re.escape(after[:1]) or '$'})").search(real, place)
        if not (lead_in.strip() and value):
            return None
        line, place = line + value[1] + after, value.end()
    return line


def _fits(line: str, masked: str) -> bool:
    """Whether the line is the masked one with something in each mask's place. Its two ends are known to match."""
    first, *middle, last = pieces = MASK.split(masked)
    between = line[len(first) : max(len(line) - len(last), 0)]
    # A line of a private key is masked whole, and only such a line may stand for it.
    if not "".join(pieces).strip():
        return len(between) >= 4 and " " not in between and between.isascii()
    return bool(between) and all(piece in between for piece in middle)


def _encoded(text: str) -> dict[tuple[bytes, str], bytes]:
    forms = {}
    for mark, encoding in _ENCODINGS:
        with suppress(UnicodeEncodeError):
            forms[mark, encoding] = mark + text.encode(encoding)
    return forms
