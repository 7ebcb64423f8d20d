"""Shows mail to a model, within the size that every tool passes on whole."""

from collections.abc import Sequence

from hcom_cli.hooks.event import Event
from hcom_cli.mail import deliver_page, texts_that_fit
from hcom_cli.sessions import bus
from hcom_cli.sessions.record import SessionRecord
from hcom_cli.shared.text.mail import mail_text
from hcom_cli.shared.text.notices import MAIL_HEADING
from hcom_cli.shared.wire.messages import MailJSON

DELIVERY_BYTES = 8000
# The rest is for the heading, and the lines on what remains.
MAIL_BYTES = DELIVERY_BYTES - 600


def deliver(event: Event, record: SessionRecord, name: str) -> str:
    """Returns what was shown, if anything. `name` is the agent's, or a subagent's."""
    how = "call the hcom inbox tool" if record.has_mcp else f"run `hcom listen 0 --name {name}`"
    text = ""

    def show(mail: Sequence[MailJSON], has_more: bool) -> int:
        nonlocal text
        whole = texts_that_fit(mail, name, MAIL_BYTES)
        parts = whole or [_preview(mail[0], name, how)]
        if (left := len(mail) - len(parts)) or has_more:
            parts = [*parts, f"[{left}{'+' if has_more else ''} more unread. They will follow, or {how} now.]"]
        text = "\n\n".join([MAIL_HEADING, *parts])
        event.show(text)
        if not whole:
            record.previewed[name] = mail[0]["event_id"]
        return len(whole)

    if event.tool.can_show(event):
        after = record.previewed.get(name)
        deliver_page(bus.client(record, name), show, after=after, wait_for_lock=False, must_confirm=False)
    return text


def _preview(message: MailJSON, name: str, how: str) -> str:
    start = mail_text(message, name).encode()[:MAIL_BYTES].decode(errors="ignore")
    size = f"#{message['event_id']} has {len(message['text']):,} characters"
    return f"{start}\n[Cut short: {size}, and stays unread. To read all of it, {how}.]"
