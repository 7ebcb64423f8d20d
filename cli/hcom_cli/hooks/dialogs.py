"""Puts a dialog among the approvals while it is on its terminal's screen, and passes on a person's answer.

The hook holds no lock. When it has no answer to give it ends in silence, which leaves the dialog to the terminal.
"""

import os
import time
from concurrent.futures import Future
from threading import Thread
from typing import Protocol

from hcom_cli.client import JSON
from hcom_cli.errors import CliError
from hcom_cli.hooks.event import Event
from hcom_cli.sessions import dialogs
from hcom_cli.sessions.record import load
from hcom_cli.sessions.waking import POLL_SECONDS, RETRY_SECONDS
from hcom_cli.shared.wire.approvals import ApprovalJSON, QuestionJSON

TICK_SECONDS = 0.1


class Dialog(Protocol):
    # The body of `POST approvals/`.
    content: JSON

    def is_open(self) -> bool: ...

    def answering(self, approval: ApprovalJSON) -> JSON:
        """What the hook prints for an approval that was approved or denied."""


def relay(event: Event, name: str) -> JSON | None:
    if not _is_joined(event, name) or not (dialog := event.tool.dialog_in(event)):
        return None
    closed: Future[ApprovalJSON | None] = Future()
    # A call to the server can take long, and the dialog must be watched meanwhile.
    asker = Thread(target=lambda: closed.set_result(_ask_and_wait(name, dialog.content)), daemon=True)
    asker.start()
    while asker.is_alive():
        if not (_is_joined(event, name) and dialog.is_open()):
            return None
        asker.join(TICK_SECONDS)
    approval = closed.result(0)
    return dialog.answering(approval) if approval and approval["state"] != "withdrawn" else None


def _is_joined(event: Event, name: str) -> bool:
    record = load(name)
    return bool(record and record.pid and record.host == event.host == os.getppid())


def _ask_and_wait(name: str, content: JSON) -> ApprovalJSON | None:
    """None if the server refuses, as it does for what is too large to show."""
    # A session that was resumed while the server was away has no stay to ask in yet.
    while (record := load(name)) and not record.started:
        time.sleep(RETRY_SECONDS)
    if not record:
        return None
    note, asked = dialogs.new_note(record, content), None
    while True:
        try:
            asked = asked or dialogs.ask(note)
            approval = dialogs.client_for(note).approval(asked["id"], wait=POLL_SECONDS)
        except CliError as error:
            if not dialogs.may_pass(error):
                return None
            time.sleep(RETRY_SECONDS)
            continue
        if approval["state"] != "open":
            given = zip(approval["answers"], asked["questions"], content.get("questions", []), strict=False)
            approval["answers"] = [_own_labels(*each) for each in given] or approval["answers"]
            return approval


def _own_labels(chosen: list[str], shown: QuestionJSON, own: QuestionJSON) -> list[str]:
    """The person chose among labels that may have been masked. Of two that looked alike, neither is guessed."""
    seen, labels = ([option["label"] for option in question["options"]] for question in (shown, own))
    return [labels[seen.index(answer)] if seen.count(answer) == 1 else answer for answer in chosen]
