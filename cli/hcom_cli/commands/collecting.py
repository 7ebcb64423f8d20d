"""`send --wait-all`: collecting every recipient's reply."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from hcom_cli.client import JSON, Client
from hcom_cli.errors import CliError
from hcom_cli.mail import polls, print_mail, print_reply, room_in_shell, send_receipt
from hcom_cli.mail_pages import NOTES_BYTES
from hcom_cli.output import tell
from hcom_cli.shared.text.mail import mail_text
from hcom_cli.shared.text.terminal import json_text, safe_line

if TYPE_CHECKING:
    from hcom_cli.shared.wire.messages import MessageJSON
    from hcom_cli.shared.wire.replies import RepliesJSON, SilentJSON


def collect_replies(client: Client, summary: JSON, timeout: float, as_json: bool) -> None:
    """`summary` is what `send --json` prints. Fails unless every recipient has replied."""
    event_id, room = summary["event_id"], (room_in_shell() or math.inf) - NOTES_BYTES
    replies, left_out, silent = list["MessageJSON"](), list[str](), list["SilentJSON"]()
    for news in _news(client, event_id, timeout):
        for one in news["silent"]:
            if one["trouble"] and one not in silent:
                tell(f"{_silent_text(one)} is not expected to reply.")
        replies, silent = replies + news["replies"], news["silent"]
        for reply in () if as_json else news["replies"]:
            # A coding tool cuts a long result, so what does not fit must stay unread.
            if (size := len(mail_text(reply).encode())) <= room:
                room -= size + 1
                print_reply(client, reply)
            else:
                left_out.append(f"#{reply['event_id']} from {reply['from']}")
    if as_json:
        print_mail(json_text({**summary, "replies": replies, "missing": silent}))
        send_receipt(client, [reply["event_id"] for reply in replies])
    if left_out:
        names = safe_line(", ".join(left_out), 400)
        print_mail(
            f"[Too long to show here, and left unread: {names}. `hcom listen 0` or `hcom receipts ID` shows them.]"
        )
    if silent:
        hint = f"It was sent; `hcom receipts {event_id}` shows who has read it."
        raise CliError(f"No reply to #{event_id} from {', '.join(map(_silent_text, silent))}.", hint)
    if not replies:
        raise CliError(f"#{event_id} has no recipient that could reply.")


def _news(client: Client, event_id: int, timeout: float) -> Iterator[RepliesJSON]:
    """Until the time is up, or all who are still silent have stopped or failed."""
    cursor = None
    for wait in polls(timeout):
        while True:
            news: RepliesJSON = client.get(f"messages/{event_id}/replies/", cursor=cursor, wait=wait)
            yield news
            if all(one["trouble"] for one in news["silent"]):
                return
            cursor, wait = news["cursor"], 0
            # Replies come a few at a time, and those that are there already count even if the time is up.
            if not news["replies"]:
                break


def _silent_text(one: SilentJSON) -> str:
    why = ": ".join(filter(None, [one["trouble"], safe_line(one["reason"], 200)]))
    return f"{one['name']} ({why})" if why else one["name"]
