"""Showing mail and then confirming it, for hooks, workers, MCP and commands. No receipt comes before its text."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from hcom_cli import tools
from hcom_cli.errors import CliError
from hcom_cli.mail_pages import NOTES_BYTES, Page, next_page, part_of, save_progress, unfinished_text
from hcom_cli.shared import state
from hcom_cli.shared.limits import LARGEST_PAGE_ROWS
from hcom_cli.shared.text.mail import mail_text

if TYPE_CHECKING:
    from hcom_cli.client import Client
    from hcom_cli.shared.wire.inbox import InboxJSON
    from hcom_cli.shared.wire.messages import MailJSON, MessageJSON

    # Given messages, and whether more wait behind them, it shows what it can. It returns only once the text has left,
    # with how many of the first messages it showed whole.
    Show = Callable[[Sequence[MailJSON], bool], int]

# Under the minute after which reverse proxies cut a quiet request.
LONGEST_POLL_SECONDS = 50
STUCK_READER_SECONDS = 3
# A tool that runs commands in a terminal may read it only once more after they end, and a read holds 4,095 bytes.
# The terminal adds a byte to each line.
TERMINAL_BYTES = 3000


@contextmanager
def reading(agent: str) -> Iterator[None]:
    """A model's turn at its inbox, which keeps other readers out, so that no two show one message.

    A reader can be stuck for good, as `hcom listen | less` is. Its lock is then taken over: it has not shown its mail.
    """
    deadline = time.monotonic() + STUCK_READER_SECONDS
    while True:
        with state.locked(_lock_of(agent), wait=False) as is_ours:
            if is_ours:
                yield
                return
        if time.monotonic() > deadline:
            with suppress(FileNotFoundError):
                state.remove(f"locks/{state.file_name(_lock_of(agent))}")
            deadline = time.monotonic() + STUCK_READER_SECONDS
        time.sleep(0.02)


def _lock_of(agent: str) -> str:
    return f"reader-{agent.lower()}"


def note_in_flight(agent: str, event_ids: Collection[int]) -> None:
    """Mail that a worker's runner has given to its tool, and will confirm once the model has it."""
    file = _in_flight_file(agent)
    # Not flushed to disk: it means nothing after a crash, and a prompt waits for this.
    file.write_text(" ".join(map(str, event_ids))) if event_ids else file.unlink(missing_ok=True)


def _in_flight(agent: str) -> set[int]:
    with suppress(FileNotFoundError):
        return set(map(int, _in_flight_file(agent).read_text().split()))
    return set()


def _in_flight_file(agent: str) -> Path:
    return Path(state.path_of(f"in-flight/{state.file_name(agent.lower())}"))


def deliver_to_model(
    client: Client, show: Callable[[str], None], room_bytes: int, how: str, *, unless_in_flight: bool = False
) -> bool:
    """Shows one page, and returns whether there was mail. `show` returns once the text has left, or else raises."""
    from hcom_cli.sessions.call_results import session_in_turn, show_page

    agent = client.agent or ""
    if session := session_in_turn(agent):
        return show_page(session, agent, client.unread(), show, room_bytes, how)
    with reading(agent):
        left_out = _in_flight(agent) if unless_in_flight else set()
        inbox = client.inbox_page()
        if mail := [message for message in inbox["results"] if message["event_id"] not in left_out]:
            page = next_page(agent, mail, room_bytes, how, has_more=bool(inbox["next"]))
            show(page.text)
            _confirm_page(client, page)
    return bool(mail)


def send_receipt(client: Client, whole: Sequence[int], progress: dict[str, int] | None = None) -> None:
    """Every receipt of an agent goes through here. `progress` replaces the bookmarks in its unfinished messages."""
    if not client.agent:
        return
    for start in range(0, len(whole), LARGEST_PAGE_ROWS):
        client.confirm(whole[start : start + LARGEST_PAGE_ROWS])
    if progress is not None:
        save_progress(client.agent, progress)


def _confirm_page(client: Client, page: Page) -> None:
    """A receipt that fails is no error: the page then comes once more, and nothing worse."""
    with suppress(CliError):
        send_receipt(client, page.whole, page.progress)


def room_in_shell() -> int | None:
    """How much of this command's output a model gets whole. None if it does not run in a coding tool."""
    rooms = [tool.result_bytes for tool in tools.adapters() if os.environ.get(tool.shell_variable)]
    return TERMINAL_BYTES if rooms and os.isatty(1) else min(rooms, default=None)


def deliver_page(client: Client, show: Show) -> InboxJSON | None:
    """Fetches, shows and confirms a page of the inbox. Returns it, or None if it is empty."""
    # Held until the receipt is sent, so that two readers never show one message.
    with state.locked(_lock_of(client.agent or "")):
        page = client.inbox_page()
        if not page["results"]:
            return None
        show_then_confirm(client, page["results"], show, has_more=bool(page["next"]))
    return page


def show_then_confirm(client: Client, mail: Sequence[MailJSON], show: Show, *, has_more: bool = False) -> None:
    send_receipt(client, [message["event_id"] for message in mail[: show(mail, has_more)]])


def printer(text_of: Callable[[MailJSON], str]) -> Show:
    """Shows mail on standard output."""

    def show(mail: Sequence[MailJSON], has_more: bool) -> int:
        print_mail("\n".join(map(text_of, mail)))
        return len(mail)

    return show


def print_reply(client: Client, reply: MessageJSON) -> None:
    """For `send --wait` and `--wait-all`. Confirmed, the reply does not wake its reader a second time."""
    if (room := room_in_shell()) is None:
        show_then_confirm(client, [reply], printer(mail_text))
        return
    from hcom_cli.sessions.call_results import session_in_turn, show_page

    agent = client.agent = client.status()["agent"]
    how = f"run `hcom listen 0 --name {agent}`"
    is_unread = any(one["name"] == agent and not one["delivered_at"] for one in reply["recipients"])
    session = session_in_turn(agent) if agent and is_unread else None
    if agent and session and show_page(session, agent, [reply], print_mail, room, how):
        return
    if agent and is_unread and not session:
        page = next_page(agent, [reply], room, how)
        print_mail(page.text)
        _confirm_page(client, page)
    elif len(mail_text(reply).encode()) <= room - NOTES_BYTES:
        print_mail(mail_text(reply))
    else:
        text, end = part_of(reply, None, 0, room - NOTES_BYTES)
        print_mail(
            f"{text}\n[{unfinished_text(reply, end or 0)}. `hcom receipts {reply['event_id']} > FILE` saves it.]"
        )


def print_mail(text: str) -> None:
    # With its stdout closed, Python's print succeeds and shows nothing.
    if sys.stdout is None:
        raise CliError("Cannot show mail: standard output is closed.", "It stays unread.")
    try:
        print(text, flush=True)
    except OSError as error:
        sys.stdout = None
        raise CliError(f"Cannot show mail: {error.strerror}.", "It stays unread.") from None


def polls(seconds: float) -> Iterator[float]:
    """How long each of a row of requests should wait, so that they last `seconds` together."""
    deadline = time.monotonic() + seconds
    yield min(seconds, LONGEST_POLL_SECONDS)
    while (left := deadline - time.monotonic()) > 0.01:
        yield round(min(left, LONGEST_POLL_SECONDS), 3)
