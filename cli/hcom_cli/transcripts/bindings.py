"""Which session files belong to an agent. A binding is for one stay on one server, and is deleted once that is over."""

from __future__ import annotations

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from pathlib import Path
from typing import TYPE_CHECKING, NotRequired, TypedDict

from hcom_cli.sessions.files import UPLOADS, file_for, read_all
from hcom_cli.sessions.processes import is_running
from hcom_cli.shared import state

if TYPE_CHECKING:
    from hcom_cli.transcripts.session_file import Cursor

# Release 0.1.0 kept its bindings here. They name no server, so they are deleted unread.
_OLD_FOLDER = "transcripts"


class Binding(TypedDict):
    key: str
    stay: str
    tool: str
    path: str
    # The file's size on joining, and whether what it held by then is offered too.
    joined_at: int
    with_past: bool
    # The file's size when the session was last known to be on the bus. It is final once the binding is closed.
    size: int
    is_open: bool
    # Subagents' files are cut by this machine's clock: on joining, when `size` was taken, and the last such time that
    # proved to be within the stay.
    shared_from: float
    measured_at: float
    shared_until: float
    # The process that knows the session to be on the bus, or 0 for a file that was named by hand.
    watcher: int
    # The session ended its stay itself, so nobody had stopped it before `size`.
    stay_outlasted: bool
    cursor: Cursor | None
    # The latest steps that were passed over. A tool may write one again, after the session has joined.
    withheld: list[str]
    # The server's last restore, as of the last upload.
    restored_at: NotRequired[str]


@contextmanager
def editing(agent: str) -> Iterator[list[Binding]]:
    """The agent's bindings, oldest first, to change in place. Hooks wait for this lock, so no upload runs under it."""
    file = file_for(UPLOADS, agent)
    with state.locked(f"uploads-{agent}"):
        stored = state.read_json(file).get("bindings", [])
        bindings = deepcopy(stored)
        yield bindings
        if not bindings:
            state.remove(file)
        elif bindings != stored:
            state.write_json(file, {"agent": agent, "bindings": bindings})


def bind_transcript(
    agent: str, stay: str, tool: str, path: str, *, joined_at: int, with_past: bool = True, watcher: int = 0
) -> None:
    """Make this file the agent's transcript. Its exchanges follow those that the agent has already."""
    with editing(agent) as bindings:
        last = bindings[-1] if bindings else None
        if last and last["is_open"] and (last["stay"], last["path"]) == (stay, path):
            last["watcher"] = watcher or last["watcher"]
            return
        for earlier in bindings:
            measure(earlier, close=True)
        bindings.append(
            Binding(
                key=os.urandom(16).hex(),
                stay=stay,
                tool=tool,
                path=path,
                joined_at=joined_at,
                with_past=with_past,
                size=size_of(path),
                is_open=True,
                shared_from=time.time(),
                measured_at=time.time(),
                shared_until=0,
                watcher=watcher,
                stay_outlasted=False,
                cursor=None,
                withheld=[],
            )
        )


def measure(binding: Binding, *, close: bool = False) -> None:
    """Takes in what the file has gained. Once its watcher has died, nobody knows who wrote that, so it is left out."""
    is_followed = not binding["watcher"] or is_running(binding["watcher"])
    if binding["is_open"] and is_followed:
        binding["size"], binding["measured_at"] = size_of(binding["path"]), time.time()
    binding["is_open"] = binding["is_open"] and is_followed and not close


def close_transcripts(agent: str, *, stay: str | None = None, watcher: int | None = None) -> None:
    """Nothing that is written from now on is uploaded, from the agent's files or those of one stay or watcher."""
    with editing(agent) as bindings:
        for binding in bindings:
            if stay in (None, binding["stay"]) and watcher in (None, binding["watcher"]):
                measure(binding, close=True)


def open_binding(agent: str) -> Binding | None:
    bindings: list[Binding] = state.read_json(file_for(UPLOADS, agent)).get("bindings", [])
    return next((binding for binding in bindings if binding["is_open"]), None)


def agents_with_transcripts() -> list[str]:
    shutil.rmtree(Path(state.state_dir(), _OLD_FOLDER), ignore_errors=True)
    return [stored["agent"] for stored in read_all(UPLOADS).values()]


def size_of(path: str) -> int:
    with suppress(OSError):  # A session's file appears with its first prompt.
        return Path(path).stat().st_size
    return 0
