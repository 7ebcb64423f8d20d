"""The local record of an agent that is running in a coding tool, shared by its hooks, its watcher and its waiter."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Literal

from hcom_cli import tools
from hcom_cli.sessions.files import RECORDS, file_for, read_all
from hcom_cli.sessions.processes import is_running
from hcom_cli.shared import state
from hcom_cli.tools.adapter import Adapter

# For faults, which a hook must not show in the user's session.
LOG = "hooks.log"
HEARTBEAT_SECONDS = 20
LEASE_SECONDS = 3 * HEARTBEAT_SECONDS

Status = Literal["active", "listening", "blocked"]


@dataclass(slots=True)
class SessionRecord:
    name: str
    tool: str
    # The stay that the session is in. Until `started`, an earlier one on the same server.
    stay: str = ""

    # The agent lives as long as this process. It is 0 once the agent has ended.
    pid: int = 0
    # The process that runs the hooks, which may be a child of the one that was launched.
    host: int = 0
    watcher: int = 0
    watched_at: float = 0
    waiter: int = 0

    launched: bool = False
    name_is_made_up: bool = False
    # Text for the first session of a launch, such as a handoff.
    briefing: str = ""
    session_id: str = ""
    directory: str = ""

    transcript: str = ""
    # The transcript's size when a hook first named it.
    transcript_joined_at: int = 0
    # False for a session that came back by a resume, in which nobody chose to share what it did meanwhile.
    shares_past: bool = True

    status: Status = "listening"
    context: str = "start"
    wakeable: bool = False
    # False until the server knows that a resumed agent is back, and until it knows the status above.
    started: bool = True
    reported: bool = False
    # The times of the last hook, and of the last prompt.
    heard_at: float = field(default_factory=time.time)
    turn_started_at: float = field(default_factory=time.time)

    # Turns that mail has started or continued since the last tool call or typed prompt.
    streak: int = 0
    nudged: bool = False
    # Mail that was shown with a prompt, until the model has answered: a tool may drop a prompt that is cancelled.
    unanswered: str = ""
    # For the agent and each subagent, the last message that was too long to be shown whole.
    previewed: dict[str, int] = field(default_factory=dict)

    # Subagents' names, by the id that the tool gave them.
    subagents: dict[str, str] = field(default_factory=dict)
    # The roles of the subagents that are running, for a tool whose hooks do not say whose they are.
    delegated: list[str] = field(default_factory=list)

    @property
    def adapter(self) -> Adapter:
        return tools.adapter_for(self.tool)

    @property
    def is_watched(self) -> bool:
        # After a reboot, the watcher's process id can belong to something else.
        return is_running(self.watcher) and time.time() - self.watched_at < LEASE_SECONDS

    @property
    def is_in_use(self) -> bool:
        return self.is_watched and is_running(self.pid)

    @property
    def has_mcp(self) -> bool:
        return self.launched and self.adapter.launches_with_mcp

    def set_status(self, status: Status, context: str) -> None:
        self.reported = self.reported and status == self.status
        self.status, self.context = status, context

    def set_wakeable(self, wakeable: bool) -> None:
        self.reported = self.reported and wakeable == self.wakeable
        self.wakeable = wakeable

    def ensure_watcher(self) -> None:
        """Only under `locked`, and followed by `save`."""
        if not self.is_watched:
            from hcom_cli.sessions.background import start_module

            self.watcher = start_module("hcom_cli.sessions.watcher", self.name, log=LOG).pid
            self.watched_at = time.time()

    def save(self) -> None:
        """Only under `locked`. Readers need no lock, because the file is replaced whole."""
        state.write_json(file_for(RECORDS, self.name), asdict(self))

    def delete(self) -> None:
        state.remove(file_for(RECORDS, self.name))


def load(name: str) -> SessionRecord | None:
    stored = state.read_json(file_for(RECORDS, name))
    return _from_json(stored) if stored else None


def all_records() -> list[SessionRecord]:
    return [_from_json(stored) for stored in read_all(RECORDS).values()]


@contextmanager
def locked(name: str) -> Iterator[SessionRecord | None]:
    """The agent's record, if it has one. No other process changes it, or reports its status, meanwhile."""
    with state.locked(f"live-{name}"):
        yield load(name)


def _from_json(stored: dict[str, Any]) -> SessionRecord:
    """A session outlives an upgrade, so its record may have another release's fields."""
    return SessionRecord(**{known.name: stored[known.name] for known in fields(SessionRecord) if known.name in stored})
