"""The local record of an agent that is running in a coding tool, shared by its hooks, its watcher and its waiter."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, fields

from hcom_cli import tools
from hcom_cli.sessions.files import RECORDS, file_for, read_all
from hcom_cli.sessions.processes import is_running
from hcom_cli.shared import state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Literal

    from hcom_cli.sessions.receipts import Showing
    from hcom_cli.tools.adapter import Adapter

    Status = Literal["active", "listening", "blocked", "failed"]

# For faults, which a hook must not show in the user's session.
LOG = "hooks.log"
HEARTBEAT_SECONDS = 20
LEASE_SECONDS = 3 * HEARTBEAT_SECONDS
# The context of a launch's status until the tool has been heard from.
LAUNCHING = "launch"


@dataclass(eq=False, repr=False)
class SessionRecord:
    name: str
    tool: str
    # The stay that the session is in. Until `started`, an earlier one on the same server.
    stay: str = ""
    tag: str = ""

    # The agent lives as long as this process. It is 0 once the agent has ended.
    pid: int = 0
    # The process that runs the hooks, which may be a child of the one that was launched.
    host: int = 0
    watcher: int = 0
    # When the watcher last renewed the status: by the wall clock, and by one that stands still while a laptop sleeps.
    watched_at: float = 0
    watched_awake_at: float = 0
    # Hooks that wait for mail. The first is on duty.
    waiters: list[int] = field(default_factory=list)

    launched: bool = False
    # The tool's HCOM_LAUNCH.
    launch_id: str = ""
    name_is_made_up: bool = False
    # The launch is to resume a session, and until that is known its name is no agent's.
    is_nameless: bool = False
    has_mcp: bool = False
    hooks_are_off: bool = False
    # For the first session of a launch with a handoff: text for the model, a line for the user, and a first prompt.
    briefing: str = ""
    briefing_notice: str = ""
    opening: str = ""
    session_id: str = ""
    # The adapter's `context_mark` when the model got the primer.
    primed_for: str = ""
    directory: str = ""

    transcript: str = ""
    # The transcript's size when a hook first named it.
    transcript_joined_at: int = 0
    # False for a session that came back by a resume, in which nobody chose to share what it did meanwhile.
    shares_past: bool = True
    # The session has moved, and its new file will start with a copy of all that the old one held.
    awaits_copy: bool = False

    status: Status = "listening"
    context: str = "start"
    # What it is doing or asking, or why its turn failed.
    detail: str = ""
    # What the last hook said, and what the watcher has found since.
    wakeable: bool = False
    out_of_reach: bool = False
    # False until the server knows that a resumed agent is back, and until it knows the status above.
    started: bool = True
    reported: bool = False
    # A change that no hook waits to report, such as the next tool call.
    has_news: bool = False
    # The times of the last hook, and of the last prompt.
    heard_at: float = field(default_factory=time.time)
    turn_started_at: float = field(default_factory=time.time)

    # Turns that mail has started or continued since the last tool call or typed prompt.
    streak: int = 0
    # Nudges since the last turn began, and when the last was tried.
    nudges: int = 0
    nudged_at: float = 0
    nudge_was_refused: bool = False
    # Turns in a row that have failed.
    failures: int = 0

    # What hooks have shown, until its receipt is sent.
    showings: list[Showing] = field(default_factory=list)
    # Mail that was in a turn that was cancelled or failed. It is unread, and is no reason to wake at once.
    set_aside: list[str] = field(default_factory=list)

    # Subagents' names, by the id that the tool gave them.
    subagents: dict[str, str] = field(default_factory=dict)
    # The roles of the subagents that are running, for a tool whose hooks do not say whose they are.
    delegated: list[str] = field(default_factory=list)
    # The ids of the latest MCP calls, each of which is bound to its caller.
    mcp_calls: list[str] = field(default_factory=list)

    @property
    def adapter(self) -> Adapter:
        return tools.adapter_for(self.tool)

    @property
    def is_watched(self) -> bool:
        # After a reboot, the watcher's process id can belong to something else.
        ages = (time.time() - self.watched_at, time.monotonic() - self.watched_awake_at)
        return is_running(self.watcher) and any(0 <= age < LEASE_SECONDS for age in ages)

    @property
    def is_in_use(self) -> bool:
        return self.is_watched and is_running(self.pid)

    @property
    def is_idle(self) -> bool:
        return self.status in ("listening", "failed")

    @property
    def is_in_turn(self) -> bool:
        return not self.is_idle and self.context != LAUNCHING

    @property
    def wakes_for_mail(self) -> bool:
        """What senders are told. A second nudge means that the first came to nothing."""
        return self.wakeable and not (self.out_of_reach or self.nudge_was_refused or self.nudges > 1)

    def set_status(self, status: Status, context: str, detail: str = "") -> None:
        self.reported = self.reported and status == self.status and (status == "active" or detail == self.detail)
        self.has_news = self.has_news or detail != self.detail
        self.status, self.context, self.detail = status, context, detail

    @contextmanager
    def changing_reach(self) -> Iterator[None]:
        """For a change to anything that `wakes_for_mail` reads."""
        before = self.wakes_for_mail
        yield
        self.reported = self.reported and before == self.wakes_for_mail

    def mark_watched(self) -> None:
        self.watched_at, self.watched_awake_at = time.time(), time.monotonic()

    def ensure_watcher(self) -> None:
        """Only under `locked`, and followed by `save`."""
        if not self.is_watched:
            from hcom_cli.sessions.background import start_module

            self.watcher = start_module("hcom_cli.sessions.watcher", self.name, log=LOG).pid
            self.mark_watched()

    def save(self) -> None:
        """Only under `locked`. Readers need no lock, because the file is replaced whole."""
        state.write_json(file_for(RECORDS, self.name), vars(self))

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
