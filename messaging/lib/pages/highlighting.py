"""Code and diffs as HTML. Past the limits they are shown without colours."""

import re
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
    lines = safe_text(text).removesuffix("\n").split("\n")
    known = _LANGUAGES.get(language.lower())
    if not known or len(text) > _LONGEST_TEXT or max(map(len, lines)) > _LONGEST_LINE:
        return [escape(line) for line in lines]
    return list(_lexed("\n".join(lines) + "\n", known))


@lru_cache(maxsize=64)
def _lexed(text: str, language: str) -> tuple[str, ...]:
    html = []
    for token, value in _lexer(language).get_tokens(text):
        value = escape(value)
        if style := _style(token):
            value = "\n".join(f'<span class="t-{style}">{piece}</span>' if piece else "" for piece in value.split("\n"))
        html.append(value)
    return tuple("".join(html).removesuffix("\n").split("\n"))


def _row(style: str, numbers: list[object], html: str) -> str:
    gutter = "".join(f'<i data-n="{number}"></i>' for number in numbers)
    return f'<div class="{style}">{gutter}<code>{html or "<br>"}</code></div>'


def source_html(text: str, path: str, first_line: int = 1, marked: list[list[int]] | None = None) -> SafeString:
    """`marked` holds the first and last line of each range that its author pointed at."""
    rows = [
        _row("marked" if any(low <= number <= high for low, high in marked or ()) else "", [number], html)
        for number, html in enumerate(highlighted_lines(text, language_of(path)), first_line)
    ]
    return SafeString(f'<div class="lines">{"".join(rows)}</div>')


def diff_html(diff: str) -> SafeString:
    rows, old, new = [], 0, 0
    for line in _DIFF_HEADER.sub("", safe_text(diff)).removesuffix("\n").split("\n"):
        style = {"+": "added", "-": "removed", "@": "hunk", "\\": "hunk"}.get(line[:1], "")
        if hunk := _HUNK.match(line):
            old, new = int(hunk[1]), int(hunk[2])
        in_old, in_new = old > 0 and style in ("", "removed"), new > 0 and style in ("", "added")
        rows.append(_row(style, [old if in_old else "", new if in_new else ""], escape(line)))
        old, new = old + in_old, new + in_new
    return SafeString(f'<div class="lines">{"".join(rows)}</div>')
