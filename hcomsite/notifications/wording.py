"""What a notification says."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from django.conf import settings
from django.urls import reverse

from hcom_cli.shared import state
from hcom_cli.shared.text.terminal import safe_line, safe_text
from hcomsite.notifications.models import Kind, PendingNotification
from messaging.callers import address
from messaging.models import ActorKind
from messaging.secrets.masking import mask_secrets
from messaging.selectors.needs import take_over_command

MOST_LISTED = 5
_QUOTE_WIDTH, _QUOTE_WIDTH_IN_A_LIST = 400, 160
# Chat services read markup and mentions even in plain text, each in its own way, and have no escape in common.
# So what starts either gets a look-alike. An underscore inside a word starts nothing.
_MARKUP = re.compile(r"[@<*`~]|\|(?=\|)|\](?=[(\[])|(?<![^\W_])_|_(?![^\W_])")
_LOOK_ALIKES = {"@": "＠", "<": "‹", "*": "∗", "`": "ˋ", "~": "∼", "|": "∣", "]": "］", "_": "ˍ"}


class Notification(NamedTuple):
    title: str
    body: str


def trial_notification() -> Notification:
    return Notification("hcom: a test", f"Notifications reach you here.\n{_link(reverse('home'))}")


def compose(listed: Sequence[PendingNotification], total: int, seen_from: str | None) -> Notification:
    """One notification for `total` events, of which `listed` are spelled out."""
    if total == 1:
        headline, rest = _describe(listed[0], seen_from, _QUOTE_WIDTH)
        return Notification(f"hcom: {headline}", rest)
    parts = ["\n".join(_describe(one, seen_from, _QUOTE_WIDTH_IN_A_LIST)) for one in listed]
    if total > len(listed):
        parts.append(f"And {total - len(listed)} more: {_link(reverse('home'))}")
    return Notification(f"hcom: {total} things need you", "\n\n".join(parts))


def _describe(pending: PendingNotification, seen_from: str | None, width: int) -> tuple[str, str]:
    """Who did what; and their words, with the place to answer."""
    event = pending.event
    name = address(event.actor, event.device_id, seen_from) if event.actor_kind == ActorKind.AGENT else event.actor
    who, advice = _inert(name), ""
    if pending.kind == Kind.BLOCKED:
        headline, said, page = f"{who} is blocked, and waits for you", event.detail, reverse("home")
    elif pending.kind == Kind.FAILED:
        headline, said, page = f"{who}'s turn failed", event.detail, reverse("agent", args=[event.agent])
        advice = f"To take over, in this tool or another: {take_over_command(event.agent, name)}"
    else:
        headline = "a loop of agents is paused" if pending.kind == Kind.PAUSED else f"mail from {who}"
        said, page = event.message.text, reverse("message", args=[event.pk])
    return headline, "\n".join(filter(None, [_quoted(said, width), advice, _link(page)]))


def _quoted(text: str, width: int) -> str:
    """Masked before it is cut, or half of a credential would pass. One line, so that it starts no heading or list."""
    line = _inert(safe_line(mask_secrets(safe_text(text)).text, width))
    return f"“{line}”" if line else ""


def _inert(text: str) -> str:
    return _MARKUP.sub(lambda found: _LOOK_ALIKES[found[0]], text)


def _link(path: str) -> str:
    return f"{settings.HCOM_PUBLIC_URL or state.read_json(state.LOCAL_SERVER).get('url', '')}{path}"
