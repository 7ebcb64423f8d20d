"""The approvals that stand for a tool's dialogs.

A dialog's hook can be killed at any moment, so it leaves a note before it asks. Once the hook has gone, for whatever
reason, a watcher withdraws the approval, and keeps the note until the server has heard of that.
"""

import os
import time
from contextlib import suppress
from threading import Event, Thread
from typing import TypedDict, cast

from hcom_cli.client import JSON, Client
from hcom_cli.errors import CliError, Unreachable
from hcom_cli.sessions import bus
from hcom_cli.sessions.files import file_for, read_all
from hcom_cli.sessions.processes import is_running
from hcom_cli.sessions.record import SessionRecord, load, locked
from hcom_cli.sessions.waking import RETRY_SECONDS
from hcom_cli.shared import state
from hcom_cli.shared.wire.approvals import ApprovalJSON

FOLDER = "dialogs"
TICK_SECONDS = 0.25
# Masking a large diff takes the server longer than other hooks may wait.
ASKING_SECONDS = 30
# How long a watcher outlives its session for a server that is away. After that, the next session's watcher does it.
LINGERING_SECONDS = 3600


class Note(TypedDict):
    agent: str
    tool: str
    stay: str
    hook: int
    # Asking again under this key finds the same approval, if the answer with its id was lost.
    key: str
    # Only until the id is known.
    content: JSON
    approval: str


def new_note(record: SessionRecord, content: JSON) -> Note:
    whose = {"agent": record.name, "tool": record.tool, "stay": record.stay, "hook": os.getpid()}
    return cast("Note", whose | {"key": os.urandom(16).hex(), "content": content, "approval": ""})


def client_for(note: Note) -> Client:
    server = bus.client(_asker(note))
    return Client(server.url, server.token, agent=note["agent"], retry_seconds=0, timeout=ASKING_SECONDS)


def ask(note: Note) -> ApprovalJSON:
    """Safe to repeat. While the server is away it leaves no note, so nothing is asked later only to be withdrawn."""
    client = client_for(note)
    client.status()
    _save(note)
    approval: ApprovalJSON = client.post("approvals/", note["content"] | {"stay": note["stay"]}, key=note["key"])
    note["approval"], note["content"] = approval["id"], {}
    _save(note)
    return approval


def may_pass(error: CliError) -> bool:
    return isinstance(error, Unreachable) or error.status >= 500 or error.status == 429


class Withdrawer(Thread):
    """Closes the approvals of its agent's ended dialogs, and those that a session left when its machine went down."""

    def __init__(self, agent: str) -> None:
        super().__init__(daemon=True)
        self.agent, self.session_has_ended = agent, Event()

    def finish(self) -> None:
        self.session_has_ended.set()
        self.join(LINGERING_SECONDS)

    def run(self) -> None:
        while (notes := self._notes()) or not self.session_has_ended.is_set():
            is_done = [_close(note) for note in notes if not is_running(note["hook"])]
            time.sleep(TICK_SECONDS if all(is_done) else RETRY_SECONDS)

    def _notes(self) -> list[Note]:
        notes = cast("list[Note]", list(read_all(FOLDER).values()))
        return [note for note in notes if note["agent"] == self.agent or not load(note["agent"])]


def _close(note: Note) -> bool:
    """Returns False if it must be tried again."""
    # By the lock, a session that is ending has made its own stop first.
    with locked(note["agent"]) as record:
        has_session = bool(record and record.pid)
    try:
        if has_session:
            client_for(note).withdraw(note["approval"] or ask(note)["id"], "The dialog closed in its terminal.")
        else:
            bus.stop(bus.client(_asker(note)), _asker(note), "session ended")
    except CliError as error:
        if may_pass(error):
            return False
    with locked(note["agent"]) as record:
        # The server takes no other status while an approval is open, and then takes the agent to be active.
        if record:
            record.reported = False
            record.save()
    with suppress(FileNotFoundError):  # Another watcher may have closed it too.
        state.remove(file_for(FOLDER, note["key"]))
    return True


def _asker(note: Note) -> SessionRecord:
    return SessionRecord(note["agent"], note["tool"], note["stay"])


def _save(note: Note) -> None:
    state.write_json(file_for(FOLDER, note["key"]), dict(note))
