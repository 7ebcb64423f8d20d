"""Mail that a hook has shown is confirmed once the model has answered, because a tool may never send the request.

Until then the record holds it as a showing. If its turn ends first, the mail is still unread, and is shown again.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import takewhile

from hcom_cli.errors import CliError
from hcom_cli.sessions import bus

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final, TypedDict

    from hcom_cli.client import Client
    from hcom_cli.hooks.event import Event, Moment
    from hcom_cli.mail_pages import Page
    from hcom_cli.sessions.record import SessionRecord
    from hcom_cli.shared.wire.messages import MailJSON

    class Showing(TypedDict):
        # The agent, or a subagent.
        reader: str
        moment: Moment
        # The keys of the messages in it, and the rest of its `Page`.
        keys: list[str]
        whole: list[int]
        progress: dict[str, int]
        has_primer: bool
        is_proven: bool


# The moment of mail in a call's own result, until the hook that follows the call.
IN_CALL: Final = "before_tool"


def key_of(message: MailJSON) -> str:
    """An id alone will not do: after an older backup is restored, other messages get the same ids."""
    return f"{message['event_id']} {message['timestamp']}"


def of_page(reader: str, moment: Moment, page: Page, mail: Iterable[MailJSON]) -> Showing:
    return {
        "reader": reader,
        "moment": moment,
        "keys": [key_of(message) for message in mail if message["event_id"] in page.shown],
        "whole": page.whole,
        "progress": page.progress,
        "has_primer": False,
        "is_proven": False,
    }


def of_primer(record: SessionRecord) -> Showing:
    return {
        "reader": record.name,
        "moment": "prompt",
        "keys": [],
        "whole": [],
        "progress": {},
        "has_primer": True,
        "is_proven": False,
    }


def shown_to(record: SessionRecord, reader: str) -> list[str]:
    return [key for showing in record.showings if showing["reader"] == reader for key in showing["keys"]]


def unread_except(client: Client, keys: Collection[str]) -> Iterator[MailJSON]:
    return (message for message in client.unread(brake=True) if key_of(message) not in keys)


def take_proof(event: Event, record: SessionRecord, reader: str) -> None:
    for showing in record.showings:
        if showing["reader"] != reader:
            continue
        if showing["moment"] == IN_CALL and event.moment in ("before_tool", "approval", "after_tool"):
            # The hook is of that call, or of another in the same reply: the model has not been asked again yet.
            showing["moment"] = "after_tool" if event.moment == "after_tool" else IN_CALL
        elif event.tool.proves_receipt(event, showing["moment"]):
            showing["is_proven"] = True
            if showing["has_primer"]:
                record.briefing = ""


def take_back(record: SessionRecord, *, shown_at: Moment | None = None) -> list[str]:
    """Forgets what the agent was shown and has not answered, and returns the keys of that mail."""
    unanswered = [
        showing
        for showing in record.showings
        if showing["reader"] == record.name and not showing["is_proven"] and shown_at in (None, showing["moment"])
    ]
    record.showings = [showing for showing in record.showings if showing not in unanswered]
    if any(showing["has_primer"] for showing in unanswered):
        record.primed_for = ""
    return [key for showing in unanswered for key in showing["keys"]]


def send(record: SessionRecord) -> None:
    """A receipt that fails is kept for the watcher."""
    for reader in {showing["reader"] for showing in record.showings if showing["is_proven"]}:
        proven = [showing for showing in record.showings if showing["reader"] == reader and showing["is_proven"]]
        with suppress(CliError):
            if keys := {key for showing in proven for key in showing["keys"]}:
                whole = {event_id for showing in proven for event_id in showing["whole"]}
                progress = {bookmark: end for showing in proven for bookmark, end in showing["progress"].items()}
                send_late_receipt(bus.client(record, reader), keys, whole, progress)
                # The server takes a receipt for a sign of work.
                record.reported = record.reported and not record.is_idle
            record.showings = [showing for showing in record.showings if showing not in proven]


def send_late_receipt(
    client: Client, keys: Collection[str], whole: Collection[int], progress: dict[str, int] | None
) -> None:
    """For mail that was shown a while ago. Of the ids in `whole`, it confirms those that still have one of the keys."""
    from hcom_cli.mail import send_receipt

    newest = max(whole, default=0)
    unread = takewhile(lambda message: message["event_id"] <= newest, client.unread())
    ids = [message["event_id"] for message in unread if message["event_id"] in whole and key_of(message) in keys]
    send_receipt(client, ids, progress)
