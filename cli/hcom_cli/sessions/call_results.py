"""Mail that a model reads by a call of its own: the MCP tool `inbox`, or a command in its shell.

A call's result is no surer to reach the model than a hook's text. So it too is a showing, and a later hook confirms it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import islice
from typing import TYPE_CHECKING

from hcom_cli.mail_pages import MOST_MESSAGES, next_page, record_behind
from hcom_cli.sessions import receipts
from hcom_cli.sessions.record import SessionRecord, locked

if TYPE_CHECKING:
    from hcom_cli.shared.wire.messages import MailJSON


def session_in_turn(reader: str) -> SessionRecord | None:
    """The session whose hooks will tell whether this agent's model has had a result."""
    record = record_behind(reader)
    return record if record and record.is_in_use and (record.is_in_turn or reader != record.name) else None


def show_page(
    session: SessionRecord,
    reader: str,
    mail: Iterable[MailJSON],
    show: Callable[[str], None],
    room_bytes: int,
    how: str,
) -> bool:
    """Shows a page of what the model has not been shown yet, and returns whether there was any."""
    # Fetched outside the lock, for which the session's hooks wait.
    fetched = list(islice(mail, len(receipts.shown_to(session, reader)) + MOST_MESSAGES + 1))
    with locked(session.name) as stored:
        record = stored or session
        earlier = [showing for showing in record.showings if showing["reader"] == reader]
        whole = {event_id for showing in earlier for event_id in showing["whole"]}
        if not (new := [message for message in fetched if message["event_id"] not in whole]):
            return False
        ahead = {bookmark: end for showing in earlier for bookmark, end in showing["progress"].items()}
        page = next_page(reader, new[:MOST_MESSAGES], room_bytes, how, has_more=len(new) > MOST_MESSAGES, ahead=ahead)
        showing = receipts.of_page(reader, receipts.IN_CALL, page, new)
        # Saved first, because the hook that follows the call can run as soon as the text has left.
        if stored:
            stored.showings.append(showing)
            stored.reported = False  # `listen` has told the server that the agent is idle.
            stored.save()
    try:
        show(page.text)
    except BaseException:
        with locked(session.name) as stored:
            if stored:
                stored.showings = [one for one in stored.showings if one | {"moment": receipts.IN_CALL} != showing]
                stored.save()
        raise
    return True
