"""Other people's Markdown as HTML that keeps their characters, holds none of their markup and loads nothing.

Agents paste commands, paths and diffs with no fence around them, and CommonMark would eat their stars, underscores,
backslashes, markers and indentation. So this styles a text line by line, and leaves out only a fence's own lines, a
table's bars and rule, the brackets of a link, and the stars or tildes around whole words.
"""

import re
from collections import deque
from collections.abc import Iterator
from functools import lru_cache
from html import escape
from itertools import islice

from django.utils.safestring import SafeString

from hcom_cli.shared.text.terminal import safe_text
from messaging.lib.pages.highlighting import highlighted_lines, is_language
from messaging.lib.pages.inline_markdown import CODE_SPAN, inline_html

Lines = deque[str]

# Longer text is shown as it was typed.
_LONGEST_TEXT = 30_000
_DEEPEST_HANG = 12
_FENCE = re.compile(r"(?P<indent> *)(?P<ticks>`{3,})(?P<label>[^`]*)")
_DIFF_START = re.compile(r"diff --git |@@ -\d|--- .*\n\+\+\+ ")
_DIFF_LINE = re.compile(r"[-+ @\\]|(?:diff|index|new|old|deleted|rename|copy|similarity|Binary) ")
_HEADING = re.compile(r"(#{1,6} +)(\S.*)")
_QUOTE = re.compile(r"(> ?)(.*)")
_ITEM = re.compile(r"( *(?:[-*]|\d{1,9}[.)]) +)(\S.*)")
_UNDER_AN_ITEM = re.compile(r"( +)(\S.*)")
_CELL = re.compile(rf"(?P<cell>(?:{CODE_SPAN}|\\\||[^|])*+)\|")
_RULE = re.compile(r"(:?)-+(:?)")
_ALIGNMENTS = {(":", ":"): ' class="center"', ("", ":"): ' class="right"'}
_FORMATTING = re.compile(r"<(?!/?p>)")


def markdown_html(text: str) -> SafeString:
    """A text that has any formatting comes with a fold that shows it as typed."""
    if len(text) > _LONGEST_TEXT:
        return SafeString(f"<pre>{escape(safe_text(text))}</pre>")
    return _rendered(safe_text(text))


# A page that updates live shows the same messages again and again.
@lru_cache(maxsize=256)
def _rendered(text: str) -> SafeString:
    html = "\n".join(_blocks(deque(text.split("\n"))))
    if _FORMATTING.search(html):
        # HTML drops a line break that comes straight after <pre>.
        html = f'<details class="typed"><summary>As typed</summary><pre>\n{escape(text)}</pre></details>\n{html}'
    return SafeString(html)


def _blocks(lines: Lines) -> Iterator[str]:
    """Each function that it tries takes its block off the front of the lines, or else returns None."""
    paragraph: list[str] = []
    while lines:
        block = _fence(lines) or _diff(lines) or _table(lines) or _heading(lines) or _quote(lines) or _list(lines)
        line = "" if block else lines.popleft()
        if line.strip():
            paragraph.append(inline_html(line))
        if paragraph and not (lines and line.strip()):
            yield "<p>{}</p>".format("\n".join(paragraph))
            paragraph = []
        if block:
            yield block


def _code(lines: list[str], language: str) -> str:
    return "<pre><code>{}</code></pre>".format("\n".join(highlighted_lines("\n".join([*lines, ""]), language)))


def _fence(lines: Lines) -> str | None:
    if not (opening := _FENCE.fullmatch(lines[0])):
        return None
    lines.popleft()
    code = []
    while lines and not _closes(line := lines.popleft(), opening):
        code.append(line)
    if all(line.startswith(opening["indent"]) for line in code if line):
        code = [line.removeprefix(opening["indent"]) for line in code]
    label = opening["label"].strip()
    caption = f'<p class="mark">{escape(label)}</p>' if label and not is_language(label) else ""
    return caption + _code(code, label)


def _closes(line: str, opening: re.Match[str]) -> bool:
    found = _FENCE.fullmatch(line.rstrip())
    if not found or found["label"]:
        return False
    return len(found["ticks"]) >= len(opening["ticks"]) and len(found["indent"]) < len(opening["indent"]) + 4


def _diff(lines: Lines) -> str | None:
    if not _DIFF_START.match("\n".join(islice(lines, 2))):
        return None
    diff = []
    # Pasting can strip an unchanged empty line of its one space.
    while lines and _DIFF_LINE.match("".join(islice(lines, 2)) if not lines[0] else lines[0]):
        diff.append(lines.popleft())
    return _code(diff, "diff")


def _cells(line: str) -> list[str]:
    line = line.strip()
    if not (line.startswith("|") and line.endswith("|")):
        return []
    cells, position = [], 1
    while found := _CELL.match(line, position):
        cells.append(found["cell"].strip())
        position = found.end()
    return cells if position == len(line) else []


def _table(lines: Lines) -> str | None:
    """A table ends before a row with another number of cells, where a bar may be a command's."""
    headings = _cells(lines[0])
    rules = [_RULE.fullmatch(cell) for cell in _cells(lines[1])] if headings and len(lines) > 1 else []
    alignments = [_ALIGNMENTS.get((rule[1], rule[2]), "") for rule in rules if rule]
    if not headings or not len(headings) == len(rules) == len(alignments):
        return None
    lines.popleft()
    lines.popleft()
    rows = [_row("th", headings, alignments)]
    while lines and len(cells := _cells(lines[0])) == len(headings):
        lines.popleft()
        rows.append(_row("td", cells, alignments))
    return f'<table tabindex="0">{"".join(rows)}</table>'


def _row(tag: str, cells: list[str], alignments: list[str]) -> str:
    html = (f"<{tag}{aligned}>{inline_html(cell)}</{tag}>" for cell, aligned in zip(cells, alignments, strict=True))
    return f"<tr>{''.join(html)}</tr>"


def _marked(found: re.Match[str]) -> str:
    """A line's marker stays, since it may be a comment's, a redirection's or a diff's."""
    return f'<span class="mark">{escape(found[1])}</span>{inline_html(found[2])}'


def _heading(lines: Lines) -> str | None:
    if not (found := _HEADING.fullmatch(lines[0])):
        return None
    lines.popleft()
    # A paragraph, because a real heading would break the page's own outline.
    return f'<p class="heading h{found[1].count("#")}">{_marked(found)}</p>'


def _quote(lines: Lines) -> str | None:
    quoted = []
    while lines and (found := _QUOTE.fullmatch(lines[0])):
        lines.popleft()
        quoted.append(_marked(found))
    return "<blockquote>{}</blockquote>".format("\n".join(quoted)) if quoted else None


def _list(lines: Lines) -> str | None:
    """Items keep their own numbers and indentation."""
    if not (first := _ITEM.fullmatch(lines[0])):
        return None
    items = []
    while lines and not _FENCE.fullmatch(lines[0]):
        if not (found := _ITEM.fullmatch(lines[0]) or _UNDER_AN_ITEM.fullmatch(lines[0])):
            break
        lines.popleft()
        items.append(f'<li class="hang-{min(len(found[1]), _DEEPEST_HANG)}">{_marked(found)}</li>')
    tag = "ol" if first[1].lstrip()[0].isdigit() else "ul"
    return "<{0}>{1}</{0}>".format(tag, "\n".join(items))
