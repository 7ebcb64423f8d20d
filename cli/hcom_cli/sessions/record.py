"""The local record of an agent that is running in a coding tool, shared by its hooks, its watcher and its waiter."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager

from hcom_cli.shared import state

# For faults, which a hook must not show in the user's session.
LOG = "hooks.log"
HEARTBEAT_SECONDS = 20
LEASE_SECONDS = 3 * HEARTBEAT_SECONDS


class Live:
    # The agent lives as long as this process. It is 0 once the agent has ended.
    pid = 0
    # The process that runs the hooks. Codex and Gemini CLI do that in a child of the process that was launched.
    host = 0
    watcher = 0
    watched_at = 0.0
    waiter = 0

    launched = False
    name_is_made_up = False
    # Text for the first session of a launch, such as a handoff.
    briefing = ""
    session_id = ""
    directory = ""
    transcript = ""

    status = "listening"
    context = "start"
    wakeable = False
    # False until the server knows that a resumed agent is back, and until it knows the status above.
    started = True
    reported = False
    # Turns that mail has started or continued since the last tool call or typed prompt.
    streak = 0
    nudged = False
    # Mail that was shown with a prompt, until the model has answered: a tool may drop a prompt that is cancelled.
    unanswered = ""
    # Gemini CLI's hooks do not say when they run for a subagent, so this holds the roles of those that are running.
    delegated: list[str]
    # Names, by the id that the tool gave the subagent.
    subagents: dict[str, str]
    # For the agent and each subagent, the last message that was too long to be shown whole.
    previewed: dict[str, int]

    def __init__(self, name: str, tool: str, **fields: object) -> None:
        self.name, self.tool = name, tool
        self.delegated, self.subagents, self.previewed = [], {}, {}
        self.heard_at = self.turn_started_at = time.time()
        vars(self).update(fields)

    @property
    def is_watched(self) -> bool:
        # After a reboot, the watcher's process id can belong to something else.
        return is_running(self.watcher) and time.time() - self.watched_at < LEASE_SECONDS

    @property
    def is_in_use(self) -> bool:
        return self.is_watched and is_running(self.pid)

    @property
    def has_mcp(self) -> bool:
        return self.launched and self.tool == "codex"

    def set_status(self, status: str, context: str) -> None:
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
        state.write_json(_file(self.name), vars(self))

    def delete(self) -> None:
        state.remove(_file(self.name))


def load(name: str) -> Live | None:
    fields = state.read_json(_file(name))
    return Live(**fields) if fields else None


def everyone() -> Iterator[Live]:
    try:
        files = os.listdir(f"{state.state_dir()}/live")  # noqa: PTH208 (importing pathlib would slow every session's start)
    except FileNotFoundError:
        files = []
    return filter(None, (load(file.removesuffix(".json")) for file in files if file.endswith(".json")))


@contextmanager
def locked(name: str) -> Iterator[Live | None]:
    """The agent's record, if it has one. No other process changes it, or reports its status, meanwhile."""
    with state.locked(f"live-{name}"):
        yield load(name)


def is_running(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except OSError:
        return False
    return pid > 0


def _file(name: str) -> str:
    return f"live/{state.file_name(name)}.json"
