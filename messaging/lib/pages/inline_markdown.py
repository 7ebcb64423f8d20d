"""Code, links and bold words within one line. A sign is left out only where it can hardly be a command's."""

import re
from html import escape

from django.utils.safestring import SafeString

CODE_SPAN = r"(?<!`)(?P<ticks>`{1,3})(?!`)(?P<code>.+?)(?<!`)(?P=ticks)(?!`)"
_WORD_START = r"""(?:(?<!\S)|(?<=[("“—])(?<!\w\())"""
_WORD_END = r"""(?=[.,:;!?)"”]*+(?:\s|$)|['’]s\b|—)"""
_PIECE = re.compile(
    rf"""{CODE_SPAN}
    | {_WORD_START} (?P<signs>\*\*|~~) (?=[\w`\["“(])
      (?P<words>(?:`[^`]*`|(?!(?P=signs))[^*`])++) (?<![\s/\\]) (?P=signs) {_WORD_END}
    | {_WORD_START} (?P<image>!?) \[ (?P<label>[^\[\]]+) \]
      \( (?P<target>(?:https?://|mailto:)(?:[^\s()]|\([^\s()]*\))++) \)
    | (?P<address>https?://[^\s<>"`]*[^\s<>"`'.,:;!?)\]*])""",
    re.VERBOSE,
)
# Sentences begin with a capital, and hold no flag or shell operator outside their code spans.
_LIKE_A_COMMAND = re.compile(r"^\s*[a-z$+./]|\s--?[A-Za-z]|\s(?:\|+|&&)\s")
_CODE_SPANS = re.compile(CODE_SPAN)


def inline_html(line: str) -> SafeString:
    return SafeString(_html(line, keeps_signs=bool(_LIKE_A_COMMAND.search(_CODE_SPANS.sub("`", line)))))


def _html(text: str, keeps_signs: bool, in_link: bool = False) -> str:
    html: list[str] = []
    position = 0
    for found in _PIECE.finditer(text):
        html += escape(text[position : found.start()]), _piece(found, keeps_signs, in_link)
        position = found.end()
    return "".join(html) + escape(text[position:])


def _piece(found: re.Match[str], keeps_signs: bool, in_link: bool) -> str:
    if ticks := found["ticks"]:
        # The backticks stay, because a shell runs what is between them.
        return f'<span class="code">{ticks}<code>{escape(found["code"])}</code>{ticks}</span>'
    if signs := found["signs"]:
        tag, mark = "strong" if signs == "**" else "s", f'<span class="mark">{signs}</span>' if keeps_signs else ""
        return f"{mark}<{tag}>{_html(found['words'], keeps_signs, in_link)}</{tag}>{mark}"
    if in_link:
        return escape(found[0])
    if address := found["address"]:
        return _link(address, escape(address))
    label = _html(found["label"], keeps_signs, in_link=True)
    # An image becomes a link, because loading it would tell its host who is reading.
    return _link(found["target"], f"[image: {label}]" if found["image"] else label)


def _link(address: str, html: str) -> str:
    return f'<a href="{escape(address)}" rel="nofollow noreferrer">{html}</a>'
