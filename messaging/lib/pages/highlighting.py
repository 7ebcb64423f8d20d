"""Code and diffs as HTML. Past the limits they are shown without colours."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from html import escape
from pathlib import PurePosixPath
from typing import Any

from django.utils.safestring import SafeString
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Generic, Keyword, Name, Number, Operator, String

from hcom_cli.shared.text.terminal import safe_text

# A lexer is a set of regular expressions, some of which slow down sharply on a long line. So only well-used lexers
# run, and only on text that looks like source code.
_LONGEST_TEXT = 30_000
_LONGEST_LINE = 400
_CONTEXT_LENGTH = 15_000
_DEFINITION = re.compile(
    r"@\w|\s{0,4}(?:async|class|const|def|export|fn|func|function|impl|private|pub|public|static|struct) .*[(:{=]"
)
_NAMES = {
    "bash": "sh shell zsh",
    "c": "h",
    "console": "",
    "cpp": "c++ cc hpp",
    "csharp": "cs",
    "css": "",
    "diff": "patch",
    "docker": "dockerfile",
    "go": "golang",
    "html": "htm",
    "ini": "cfg",
    "java": "",
    "javascript": "js mjs cjs jsx",
    "json": "jsonl",
    "kotlin": "kt",
    "make": "makefile mk",
    "php": "",
    "python": "py pyi python3",
    "ruby": "rb",
    "rust": "rs",
    "sql": "",
    "swift": "",
    "toml": "",
    "typescript": "ts tsx",
    "xml": "svg",
    "yaml": "yml",
}
_LANGUAGES = {name: language for language, others in _NAMES.items() for name in (language, *others.split())}
_STYLES = {
    "comment": (Comment,),
    "constant": (Keyword.Constant, Number, Name.Builtin, Name.Attribute, Name.Constant, Generic.Prompt),
    "keyword": (Keyword, Operator.Word),
    "string": (String,),
    "definition": (Name.Function, Name.Class, Name.Decorator, Generic.Subheading),
    "tag": (Name.Tag, Generic.Inserted),
    "deletion": (Generic.Deleted,),
}
_DIFF_STYLES = {"+": "added", "-": "removed", "@": "hunk", "\\": "hunk"}
_HUNK = re.compile(r"@@ -([0-9]{1,9})(?:,[0-9]+)? \+([0-9]{1,9})")
_DIFF_HEADER = re.compile(r"\A(?:(?:diff|index|new file|deleted file) .*\n)*(?:--- .*\n\+\+\+ .*\n)?")


def language_of(path: str) -> str:
    file = PurePosixPath(path)
    return file.suffix[1:] or file.name


def is_language(name: str) -> bool:
    return name.lower() in _LANGUAGES


@cache
def _lexer(language: str) -> Lexer:
    return get_lexer_by_name(language, stripnl=False)


@cache
def _style(token: Any) -> str | None:
    return next((style for style, kinds in _STYLES.items() if any(token in kind for kind in kinds)), None)


def highlighted_lines(text: str, language: str) -> list[str]:
    """The HTML of each line."""
    return _coloured(safe_text(text).removesuffix("\n").split("\n"), language)


def _coloured(lines: list[str], language: str, before: Sequence[str] = (), after: Sequence[str] = ()) -> list[str]:
    """The lines around them tell the lexer of a string or comment that begins or ends there."""
    known, lexed = _LANGUAGES.get(language.lower()), [*before, *lines, *after]
    if not known or sum(map(len, lines)) + len(lines) > _LONGEST_TEXT or max(map(len, lexed)) > _LONGEST_LINE:
        return [escape(line) for line in lines]
    return list(_lexed("\n".join(lexed) + "\n", known, len(before) + len(lines))[len(before) :])


@lru_cache(maxsize=64)
def _lexed(text: str, language: str, line_count: int) -> tuple[str, ...]:
    html, lines_left = [], line_count
    for token, value in _lexer(language).get_tokens(text):
        value = escape(value)
        if style := _style(token):
            value = "\n".join(f'<span class="t-{style}">{piece}</span>' if piece else "" for piece in value.split("\n"))
        html.append(value)
        if (lines_left := lines_left - value.count("\n")) <= 0:
            break
    return tuple("".join(html).split("\n")[:line_count])


def lines_of(text: str) -> list[str]:
    """As git and the bundles' line ranges count them: only LF ends a line."""
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n")


def _safe_line(line: str) -> str:
    return safe_text(line.replace("\r", "\\x0d"))


def _within_reach(lines: Iterable[str]) -> list[str]:
    """The first lines, as far as a lexer may be given them besides those that are shown."""
    near, room = [], _CONTEXT_LENGTH
    for line in lines:
        if (room := room - len(line) - 1) < 0:
            break
        near.append(_safe_line(line)[:_LONGEST_LINE])
    return near


def _source_lines(lines: list[str], part: slice, language: str) -> list[str]:
    start, end, _ = part.indices(len(lines))
    shown, before = list(map(_safe_line, lines[part])), _within_reach(reversed(lines[:start]))[::-1]
    # Far into a file the lexer starts at a definition, as an editor's does. With none, it could have all inside out.
    if len(before) < start and _LANGUAGES.get(language.lower()) != "json":
        places = [
            place for place in range(1, len(before)) if not before[place - 1] and _DEFINITION.match(before[place])
        ]
        before, language = (before[places[-1] :], language) if places else ([], "")
    return _coloured(shown, language, before, _within_reach(lines[end:]))


def _row(style: str, numbers: list[object], html: str) -> str:
    gutter = "".join(f'<i data-n="{number}"></i>' for number in numbers)
    return f'<div class="{style}">{gutter}<code>{html or "<br>"}</code></div>'


def source_html(
    lines: list[str], path: str, part: slice = slice(None), marked: Sequence[Sequence[int]] = (), address: str = ""
) -> SafeString:
    """`marked` holds the first and last line of each range that its author pointed at.

    Each number links to its line on the file's own page, at `address`. With none, that is the page being drawn.
    """
    rows = []
    for number, html in enumerate(_source_lines(lines, part, language_of(path)), (part.start or 0) + 1):
        style = "marked" if any(low <= number <= high for low, high in marked) else ""
        anchor = "" if address else f' id="L{number}"'
        link = (
            f'<a href="{escape(address)}?lines={number}#L{number}" tabindex="-1" aria-hidden="true" data-n="{number}">'
        )
        rows.append(f'<div class="{style}"{anchor}>{link}</a><code>{html or "<br>"}</code></div>')
    return SafeString(f'<div class="lines">{"".join(rows)}</div>')


def diff_lines(diff: str) -> list[str]:
    return lines_of(_DIFF_HEADER.sub("", diff))


def diff_html(diff: str, part: slice = slice(None)) -> SafeString:
    """`part` is of its `diff_lines`."""
    rows, old, new = [], 0, 0
    for place, line in enumerate(diff_lines(diff)[: part.stop]):
        style = _DIFF_STYLES.get(line[:1], "")
        if hunk := style == "hunk" and _HUNK.match(line):
            old, new = int(hunk[1]), int(hunk[2])
        in_old, in_new = old > 0 and style in ("", "removed"), new > 0 and style in ("", "added")
        if place >= (part.start or 0):
            rows.append(_row(style, [old if in_old else "", new if in_new else ""], escape(_safe_line(line))))
        old, new = old + in_old, new + in_new
    return SafeString(f'<div class="lines">{"".join(rows)}</div>')
