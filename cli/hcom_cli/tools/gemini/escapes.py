"""Gemini CLI escapes < and > in a hook's context, and leaves & alone. A model must be able to tell what was meant."""

import re

LEGEND = "\n[In this block, read &lt; as a less-than sign, &gt; as a greater-than sign and &amp; as an ampersand.]"
_AMBIGUOUS = re.compile("&(?=(?:lt|gt|amp);)")


def with_legend(text: str) -> str:
    """The text to hand over, which Gemini CLI's own escaping then completes."""
    escaped = _AMBIGUOUS.sub("&amp;", text)
    return escaped + LEGEND if escaped != text or "<" in text or ">" in text else text


def unescaped(context: str) -> str:
    """The text that a hook meant, from what the model got."""
    plain = context.removesuffix(LEGEND).replace("&lt;", "<").replace("&gt;", ">")
    return plain.replace("&amp;", "&") if context.endswith(LEGEND) else plain
