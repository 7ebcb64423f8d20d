"""Which of a Codex process's threads its user can be looking at.

Codex fires no hook when its user changes threads, but it holds a lock file open for each thread that it has loaded.
Its thread switcher moves among those and leaves no trace, so only a thread that is alone is known to be on screen.
"""

import json
import time
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import psutil

from hcom_cli.hooks.event import Event
from hcom_cli.shared.text.notices import NUDGE

LOCK_FOLDER = "thread-writer-locks"
SIDE_CHAT = "tui_side_chat"
# The threads that a user talks to. Codex also loads some for subagents and reviews.
CONVERSATIONS = ("user", SIDE_CHAT)
FRESH_SECONDS = 2


class Thread(NamedTuple):
    id: str
    # The thread's session file, or "" until it has had a prompt.
    rollout: str


def is_seen(event: Event) -> bool:
    """Whether the user has just typed in the event's thread, or has no other that they could be looking at."""
    is_typed = event.moment == "prompt" and NUDGE not in event.text("prompt")
    return is_typed or all(thread.id == event.session_id for thread in loaded_threads(event.host))


def loaded_threads(pid: int) -> list[Thread]:
    """The conversations that this Codex has loaded. The daemon gives none: it does not know what is on a screen."""
    try:
        files = _open_files(psutil.Process(pid))
    except (psutil.Error, OSError, ValueError):
        return []
    rollouts = [file for file in files if file.match("rollout-*.jsonl")]
    threads = (
        Thread(lock.stem, next((str(file) for file in rollouts if lock.stem in file.name), ""))
        for lock in filter(_is_lock, files)
    )
    return [thread for thread in threads if source_of(thread.rollout) in CONVERSATIONS]


def lone_thread(pid: int) -> Thread | None:
    threads = loaded_threads(pid)
    return threads[0] if len(threads) == 1 and source_of(threads[0].rollout) != SIDE_CHAT else None


def recent_lone_thread(pid: int, codex_home: Path, last_hook_at: float) -> Thread | None:
    """For a caller that asks several times a second. Listing a process's files is slow, so an answer is kept."""
    try:
        locks_changed_at = (codex_home / LOCK_FOLDER).stat().st_mtime_ns
    except OSError:
        return None
    return _lone_thread_as_of(pid, locks_changed_at, last_hook_at, time.monotonic() // FRESH_SECONDS)


@lru_cache(maxsize=1)
def _lone_thread_as_of(pid: int, *moment: float) -> Thread | None:
    return lone_thread(pid)


def source_of(rollout: str) -> str:
    """What started the thread, by the first line of its session file."""
    try:
        with Path(rollout).open("rb") as file:
            return str(json.loads(file.readline())["payload"]["thread_source"] or "user")
    except (OSError, ValueError, LookupError, TypeError):
        return "user"


def _open_files(process: psutil.Process, *, or_child: bool = True) -> set[Path]:
    files = {Path(file.path) for file in process.open_files()}
    if any(map(_is_lock, files)):
        return set() if "app-server" in process.cmdline() else files
    # Under npm, the command may be a script whose child is the real program.
    children = process.children() if or_child else []
    return {file for child in children for file in _open_files(child, or_child=False)}


def _is_lock(file: Path) -> bool:
    return file.parent.name == LOCK_FOLDER and not file.name.startswith(".")
