from __future__ import annotations

from typing import TYPE_CHECKING

from hcom_cli.shared.text.agents import status_icon
from hcom_cli.shared.text.terminal import duration_text, indented, safe_line, seconds_since
from hcom_cli.shared.text.wording import count_text

if TYPE_CHECKING:
    from hcom_cli.shared.wire.messages import MailJSON, SentJSON

# Every line of a body starts with this and no header does, so a body cannot pass for another message.
BODY_MARGIN = "| "
_MOST_NAMED = 10
# Well above what two machines' clocks usually differ by.
_OLD_SECONDS = 300


def mail_header(mail: MailJSON, reader: str | None = None) -> str:
    label = f"{mail['intent']}:{mail['thread']}" if mail["thread"] else mail["intent"]
    kind = f"{mail['sender_kind']}, via {mail['via']}" if mail["via"] else mail["sender_kind"]
    if project := mail.get("other_project"):
        kind += f", in project {project}"
    parts = [f"[{label} #{mail['event_id']}] {mail['from']} ({kind})"]
    if reader:
        parts.append(f" -> {reader}")
    if mail["reply_to"]:
        parts.append(f", in reply to #{mail['reply_to']}")
    if (age := seconds_since(mail["timestamp"])) >= _OLD_SECONDS:
        parts.append(f", sent {duration_text(age)} ago")
    if mail["retracted"]:
        parts.append(", retracted")
    return safe_line("".join(parts) + ":")


def mail_text(mail: MailJSON, reader: str | None = None) -> str:
    return f"{mail_header(mail, reader)}\n{BODY_MARGIN}{indented(mail['text'], BODY_MARGIN)}"


def sent_text(sent: SentJSON) -> str:
    recipients = sent["recipients"]
    if len(recipients) > _MOST_NAMED:
        outcome = f"Sent to {len(recipients)} agents"
    elif recipients:
        outcome = "Sent to: " + ", ".join(f"{status_icon(one['status'])} {one['name']}" for one in recipients)
    else:
        outcome = "Stored, but sent to nobody: no live agent is a recipient"
    lines = [outcome, f"Event: #{sent['event_id']}"]
    return "\n".join([*lines, f"Bundle: {sent['bundle_id']}"] if "bundle_id" in sent else lines)


def masked_text(sent: SentJSON, remedy: str = "use --keep-secrets") -> str | None:
    """Tells the sender that the message was not stored as typed. `remedy` is how this interface turns that off."""
    if not (count := sent.get("masked")):
        return None
    return f"Masked {count_text(count, 'credential')} in the message. To send it as typed, {remedy}."


def delay_text(sent: SentJSON) -> str | None:
    """Names the recipients that have failed, and those that the mail will not wake or is paused for."""
    lines = [failure_text(one["name"], one["failure"]) for one in sent["recipients"] if "failure" in one]
    if len(lines) > _MOST_NAMED:
        lines[_MOST_NAMED:] = [f"{len(lines) - _MOST_NAMED} more have failed: see `hcom list`."]
    if names := [one["name"] for one in sent["recipients"] if one["waits_for_turn"]]:
        lines.append(f"Nothing wakes {safe_line(', '.join(names), 200)} now: the mail waits for the next turn.")
    if names := [one["name"] for one in sent["recipients"] if one.get("paused")]:
        lines.append(
            f"Paused: this exchange between agents has gone on too long without a person. The message is kept for "
            f"{safe_line(', '.join(names), 200)} until one releases it. @bigboss has been told. Do not send it again."
        )
    return "\n".join(lines) or None


def failure_text(name: str, reason: str) -> str:
    return f"The last turn of {name} failed ({safe_line(reason, 200)}), so it may not answer."
