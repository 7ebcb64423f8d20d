from datetime import datetime, timedelta
from typing import Any
from urllib.parse import urlencode

from django import template
from django.core.serializers.json import DjangoJSONEncoder
from django.template.defaultfilters import stringfilter
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString

from hcom_cli.shared.text.terminal import age_text, duration_text, safe_line, safe_text
from messaging.lib.pages.highlighting import diff_html
from messaging.lib.pages.inline_markdown import inline_html
from messaging.lib.pages.markdown import markdown_html
from messaging.selectors.messages import REDACTION_MARK

register = template.Library()
register.filter("markdown", markdown_html)
register.filter("inline_markdown", inline_html)
register.filter("diff", diff_html)
register.filter("text", safe_text)
register.filter("duration", duration_text)

_HUES = 8
_STATUS_WORDS = {"listening": "idle"}


@register.filter
@stringfilter
def line(text: str, width: int = 200) -> str:
    return safe_line(text[: width * 4], width)


@register.filter
def cut_at(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}\n… {len(text) - length:,} more characters"


@register.filter
@stringfilter
def section(path: str) -> str:
    """An address's first part, such as "threads". Empty for the home page."""
    return path.removeprefix("/").partition("/")[0]


@register.filter
def status_word(status: str) -> str:
    return _STATUS_WORDS.get(status, status)


@register.filter
def joined(items: Any) -> str:
    """An imported event may hold anything where ours have a list."""
    return ", ".join(map(str, items)) if isinstance(items, list) else str(items)


@register.filter
def json_text(value: Any) -> str:
    return safe_text(DjangoJSONEncoder(ensure_ascii=False, indent=2).encode(value))


@register.filter
def ago(when: datetime | str) -> SafeString:
    when = datetime.fromisoformat(when) if isinstance(when, str) else when
    age = timezone.now() - when
    if age < timedelta(minutes=1):
        shown = "just now"
    else:
        shown = f"{age_text(when)} ago" if age < timedelta(days=14) else f"{when.day} {when:%b %Y}"
    return format_html(
        '<time datetime="{}" title="{}">{}</time>', when.isoformat(), f"{when:%Y-%m-%d %H:%M:%S %Z}", shown
    )


@register.filter
def avatar(name: str, kind: str = "agent") -> SafeString:
    name = name.partition(":")[0]
    initial = name.rpartition("-")[2][:1] or name[:1]
    hue = sum(name.encode()) % _HUES
    return format_html(
        '<span class="avatar {} hue-{}" aria-hidden="true" data-initial="{}"></span>', kind, hue, initial
    )


@register.simple_tag
def redaction_mark() -> str:
    return REDACTION_MARK


@register.simple_tag(takes_context=True)
def moderation(context: template.Context, action: str, target: object) -> str:
    """The address of the admin's form for an action, which then comes back to this page."""
    return (
        f"{reverse('moderate', args=[action])}?{urlencode({'id': target, 'next': context['request'].get_full_path()})}"
    )
