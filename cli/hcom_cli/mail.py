"""Showing mail and then confirming it, for hooks, MCP and commands alike. A receipt never comes before the text."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from hcom_cli.errors import CliError
from hcom_cli.shared import state
from hcom_cli.shared.text.mail import mail_text

if TYPE_CHECKING:
    from hcom_cli.client import Client
    from hcom_cli.shared.wire.inbox import InboxJSON
    from hcom_cli.shared.wire.messages import MailJSON

    # Given messages, and whether more wait behind them, it shows what it can. It returns only once the text has left,
    # with how many of the first messages it showed whole.
    Show = Callable[[Sequence[MailJSON], bool], int]

# Under the minute after which reverse proxies cut a quiet request.
LONGEST_POLL_SECONDS = 50


def deliver_page(
    client: Client, show: Show, *, after: int | None = None, wait_for_lock: bool = True, must_confirm: bool = True
) -> InboxJSON | None:
    """Fetches, shows and confirms a page of the inbox. Returns it, or None if it is empty or another reader has it."""
    # Held until the receipt is sent, so that two readers never show one message.
    with state.locked(f"reader-{(client.agent or '').lower()}", wait=wait_for_lock) as is_ours:
        if not is_ours:
            return None
        page: InboxJSON = client.get("inbox/", cursor=after)
        if not page["results"]:
            return None
        show_then_confirm(client, page["results"], show, has_more=bool(page["next"]), must_confirm=must_confirm)
    return page


def show_then_confirm(
    client: Client, mail: Sequence[MailJSON], show: Show, *, has_more: bool = False, must_confirm: bool = True
) -> None:
    """Without `must_confirm`, a receipt that fails is no error: the mail then comes once more, and nothing worse."""
    shown = mail[: show(mail, has_more)]
    if shown and client.agent:
        with suppress(*([] if must_confirm else [CliError])):
            client.confirm([message["event_id"] for message in shown])


def printer(text_of: Callable[[MailJSON], str]) -> Show:
    """Shows mail on standard output."""

    def show(mail: Sequence[MailJSON], has_more: bool) -> int:
        # With its stdout closed, Python's print succeeds and shows nothing.
        if sys.stdout is None:
            raise CliError("Cannot show mail: standard output is closed.", "It stays unread.")
        try:
            print("\n".join(map(text_of, mail)), flush=True)
        except OSError as error:
            sys.stdout = None
            raise CliError(f"Cannot show mail: {error.strerror}.", "It stays unread.") from None
        return len(mail)

    return show


def texts_that_fit(mail: Sequence[MailJSON], reader: str, room_bytes: int) -> list[str]:
    texts = []
    for message in mail:
        text = mail_text(message, reader)
        room_bytes -= len(text.encode()) + len("\n\n")
        if room_bytes < 0:
            break
        texts.append(text)
    return texts


def polls(seconds: float) -> Iterator[float]:
    """How long each of a row of requests should wait, so that they last `seconds` together."""
    deadline = time.monotonic() + seconds
    yield min(seconds, LONGEST_POLL_SECONDS)
    while (left := deadline - time.monotonic()) > 0.01:
        yield round(min(left, LONGEST_POLL_SECONDS), 3)
