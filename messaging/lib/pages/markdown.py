"""Other people's Markdown as HTML that holds none of their markup and loads nothing."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from html import escape
from typing import Any

from django.utils.safestring import SafeString
from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token

from hcom_cli.shared.text.terminal import safe_text
from messaging.lib.pages.highlighting import highlighted_lines

# Longer text is shown as it was typed.
_LONGEST_TEXT = 30_000
_BARE_ADDRESS = re.compile(r"""(https?://[^\s<>"]*[^\s<>"'.,:;!?)\]])""")


def _anchor(address: str) -> str:
    return f'<a href="{escape(address)}" rel="nofollow noreferrer">'


class _Renderer(RendererHTML):
    def fence(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        language = next(iter(tokens[idx].info.split()), "")
        return "<pre><code>{}</code></pre>".format("\n".join(highlighted_lines(tokens[idx].content, language)))

    def link_open(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        env["in_link"] = True
        return _anchor(str(tokens[idx].attrs["href"]))

    def link_close(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        env["in_link"] = False
        return "</a>"

    def text(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        pieces = [tokens[idx].content] if env.get("in_link") else _BARE_ADDRESS.split(tokens[idx].content)
        return "".join(f"{_anchor(one)}{escape(one)}</a>" if at % 2 else escape(one) for at, one in enumerate(pieces))

    def image(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        """An image becomes a link, because loading it would tell its host who is reading."""
        address = str(tokens[idx].attrs["src"])
        label = f"[image: {escape(tokens[idx].content or address)}]"
        return label if env.get("in_link") else f"{_anchor(address)}{label}</a>"

    def heading_open(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        # A heading becomes a paragraph, because a real one would break the page's own outline.
        return f'<p class="heading {tokens[idx].tag}">'

    def heading_close(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        return "</p>"

    def table_open(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        return '<table tabindex="0">'

    def td_open(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        # The Content-Security-Policy allows no style attribute.
        alignment = str(tokens[idx].attrs.get("style", "")).removeprefix("text-align:")
        return f'<{tokens[idx].tag} class="{alignment}">' if alignment else f"<{tokens[idx].tag}>"

    th_open = td_open


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return url.lower().startswith(("http://", "https://", "mailto:"))


@cache
def _parser(with_tables: bool) -> MarkdownIt:
    parser = _Markdown("commonmark", {"html": False, "breaks": True}, renderer_cls=_Renderer)
    # With references, a long address that is used many times would make a page of any size from a short text.
    return parser.enable(["strikethrough", *(["table"] if with_tables else [])]).disable("reference")


def markdown_html(text: str) -> SafeString:
    if len(text) > _LONGEST_TEXT:
        return SafeString(f"<pre>{escape(safe_text(text))}</pre>")
    return _rendered(text)


# A page that updates live shows the same messages again and again.
@lru_cache(maxsize=256)
def _rendered(text: str) -> SafeString:
    # Short rows are padded to the width of their table, so a wide one could have far more cells than its text has bars.
    lines = text.split("\n")
    most_cells = max(line.count("|") for line in lines) * len(lines)
    return SafeString(_parser(most_cells <= 2 * len(text)).render(safe_text(text)))
