"""Showing an approval exactly."""

import re
import secrets

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from hcom_cli.shared.text.approvals import cautions, wish_text
from hcom_cli.shared.text.terminal import exact_line, exact_text
from hcom_cli.shared.wire.approvals import ApprovalJSON
from messaging.secrets.masking import MASK
from messaging.selectors.messages import REDACTION_MARK

register = template.Library()
register.filter("wish", wish_text)
register.filter("exact_line", exact_line)
register.filter("cautions", lambda approval: " ".join(cautions(approval)))
register.simple_tag(lambda: secrets.token_hex(16), name="form_key")

_LINES_IN_A_LIST, _LENGTH_IN_A_LIST = 60, 6000
_WORTH_A_LOOK = re.compile(rf"({re.escape(MASK)}|{re.escape(REDACTION_MARK)}|[^\t -~]+)")
_DIFF_STYLES = {"+": "added", "-": "removed", "@": "hunk"}


@register.filter
def line_count(text: str) -> int:
    return text.removesuffix("\n").count("\n") + 1


@register.filter
def is_long(approval: ApprovalJSON) -> bool:
    """A list shows such a text not at all, so that nobody approves what they have seen only the start of."""
    text = approval["text"]
    return len(text) + len(str(approval["questions"])) > _LENGTH_IN_A_LIST or line_count(text) > _LINES_IN_A_LIST


@register.filter
def exact_lines(approval: ApprovalJSON) -> SafeString:
    """Numbered, so that a line which wraps cannot pass for two."""
    styles = _DIFF_STYLES if approval["kind"] == "edit" else {}
    lines = enumerate(approval["text"].removesuffix("\n").split("\n"), 1)
    rows = ((styles.get(line[:1], ""), number, _marked(line, approval["kind"])) for number, line in lines)
    return format_html_join("", '<div class="{}"><i data-n="{}"></i><code>{}</code></div>', rows)


def _marked(line: str, kind: str) -> SafeString:
    """Marks what is hidden or spelled out, and in a command all that is not ASCII."""
    parts = []
    for number, part in enumerate(_WORTH_A_LOOK.split(line)):
        shown = exact_text(part)
        is_marked = number % 2 and (kind == "command" or shown != part or part.isascii())
        parts.append([format_html("<mark>{}</mark>", shown) if is_marked else shown])
    return format_html_join("", "{}", parts)
