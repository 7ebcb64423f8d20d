"""What this machine knows of a worker. It outlasts the worker's processes, so that the worker can be resumed."""

import os
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from hcom_cli.sessions.files import file_for, read_all
from hcom_cli.shared import state
from hcom_cli.tools.workers import ACP, WORKER_TOOLS, WorkerTool

WORKERS = "workers"


def new_run() -> str:
    return os.urandom(8).hex()


@dataclass(slots=True)
class WorkerRecord:
    name: str = ""
    tool: str = ACP
    # What --acp named.
    command: list[str] = field(default_factory=list)
    directory: str = ""
    worktree: str = ""
    branch: str = ""
    model: str = ""
    mode: str = ""
    spawned_by: str = ""

    stay: str = ""
    # New at each start. Every process of that start has it in its environment.
    run: str = field(default_factory=new_run)
    # Why the run ended. It is over once its processes are gone and the server knows.
    reason: str = ""
    is_over: bool = False

    session_id: str = ""
    # The session to copy.
    fork_of: str = ""
    # False until the session has taken a prompt. Before that, tools have saved nothing that they could load.
    has_history: bool = False
    # Whether the tool has put a summary in place of the history since the model was last told who it is.
    is_compacted: bool = False
    # Text for the first prompt, such as a handoff, and whether that prompt waits for mail.
    briefing: str = ""
    starts_at_once: bool = False
    # Whether it takes up the requests that its name has read and not answered.
    is_resumed: bool = False

    @property
    def row(self) -> WorkerTool:
        if self.tool in WORKER_TOOLS:
            return WORKER_TOOLS[self.tool]
        return WorkerTool(ACP, Path(self.command[0]).name, tuple(self.command))

    @property
    def log(self) -> Path:
        """What the runner and the tool write to standard error."""
        return Path(state.path_of(f"{WORKERS}/{state.file_name(self.name)}.log"))

    @property
    def journal(self) -> Path:
        return Path(state.path_of(f"{WORKERS}/{self.run}.jsonl"))

    def save(self) -> None:
        with state.locked(f"worker-{self.name}"):
            self._write()

    def delete(self) -> None:
        state.remove(file_for(WORKERS, self.name))

    def update(self, **facts: Any) -> None:
        """Keeps what other processes have stored, and leaves a later run's record alone."""
        with state.locked(f"worker-{self.name}"):
            stored = self.reloaded()
            for name, value in facts.items():
                setattr(self, name, value)
                setattr(stored, name, value)
            if stored is not self:
                stored._write()

    def reloaded(self) -> "WorkerRecord":
        stored = load(self.name)
        return stored if stored and stored.run == self.run else self

    def _write(self) -> None:
        state.write_json(file_for(WORKERS, self.name), asdict(self))


def load(name: str) -> WorkerRecord | None:
    stored = state.read_json(file_for(WORKERS, name))
    return _from_json(stored) if stored else None


def all_workers() -> list[WorkerRecord]:
    return [_from_json(stored) for stored in read_all(WORKERS).values()]


def _from_json(stored: dict[str, Any]) -> WorkerRecord:
    """A worker outlives an upgrade, so its record may have another release's fields."""
    return WorkerRecord(**{known.name: stored[known.name] for known in fields(WorkerRecord) if known.name in stored})
