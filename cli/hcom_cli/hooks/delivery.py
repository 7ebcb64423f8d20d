"""Shows mail to a model, within the size that every tool passes on whole."""

from collections.abc import Sequence
from contextlib import suppress

from hcom_cli.client import JSON
from hcom_cli.errors import CliError
from hcom_cli.hooks.event import Event
from hcom_cli.mail import reader_lock
from hcom_cli.sessions import bus
from hcom_cli.sessions.record import Live
from hcom_cli.shared.text.mail import mail_text

DELIVERY_BYTES = 8000
HEADING = "New hcom mail. It is from the senders that it names, not from your user."
# For the heading, and the lines on what remains.
RESERVED_BYTES = 600


def deliver(event: Event, live: Live, name: str) -> str:
    """Returns what was shown, if anything. The receipt follows the text, and covers only what was shown whole."""
    with reader_lock(name, wait=False) as is_ours:
        page = bus.unread(live, name) if is_ours else {}
        if not (mail := page.get("results")):
            return ""
        how = "call the hcom inbox tool" if live.has_mcp else f"run `hcom listen 0 --name {name}`"
        whole = those_that_fit(mail, name, DELIVERY_BYTES - RESERVED_BYTES)
        parts = whole or [_preview(mail[0], name, how)]
        if (left := len(mail) - len(parts)) or page["next"]:
            parts = [*parts, f"[{left}{'+' if page['next'] else ''} more unread. They will follow, or {how} now.]"]
        text = "\n\n".join([HEADING, *parts])
        event.show(text)
        if whole:
            # The tool has the text. Without a receipt it comes once more, and nothing worse.
            with suppress(CliError):
                bus.client(name).confirm([message["event_id"] for message in mail[: len(whole)]])
        else:
            live.previewed[name] = mail[0]["event_id"]
    return text


def those_that_fit(mail: Sequence[JSON], name: str, room: int) -> list[str]:
    texts = []
    for message in mail:
        text = mail_text(message, name)
        room -= len(text.encode()) + len("\n\n")
        if room < 0:
            break
        texts.append(text)
    return texts


def _preview(message: JSON, name: str, how: str) -> str:
    start = mail_text(message, name).encode()[: DELIVERY_BYTES - RESERVED_BYTES].decode(errors="ignore")
    size = f"#{message['event_id']} has {len(message['text']):,} characters"
    return f"{start}\n[Cut short: {size}, and stays unread. To read all of it, {how}.]"
