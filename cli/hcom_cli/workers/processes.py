"""Starting, finding and ending a worker's processes.

They are known by a mark in their environment and never by a stored id. So one that has left its parent or its session
is found all the same, and one that has merely got the same id is not.
"""

import os
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress

import psutil

from hcom_cli.sessions.bindings import WORKER_VARIABLE
from hcom_cli.shared import state
from hcom_cli.workers.record import WorkerRecord

GRACE_SECONDS = 3
_GUARD, _RUNNER = "-guard", "hcom_cli.workers.runner"
# A shell waits for the runner and clears up after it, however it ends, for a fiftieth of a Python process's memory.
_GUARDED = (
    f'({WORKER_VARIABLE}="$2" "$0" -P -m {_RUNNER} "$1" "$3"; exec "$0" -P -m hcom_cli.workers.ending "$1" "$2" "$?") &'
)
# A command in an agent's shell may have started these, but they are not the agent's.
_SHARED_MODULES = {"hcomsite.main", "hcom_cli.sessions.watcher"}


def guard_mark(run: str) -> str:
    return run + _GUARD


def start_runner(record: WorkerRecord, environment: Mapping[str, str], channel: int) -> None:
    """The runner is nobody's child, so it outlives a tool that ends all that its commands have started."""
    record.log.unlink(missing_ok=True)
    record.log.touch(0o600)
    with record.log.open("ab") as log:
        subprocess.run(
            ["/bin/sh", "-c", _GUARDED, sys.executable, record.name, record.run, str(channel)],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            cwd=state.state_dir(),
            env={**environment, WORKER_VARIABLE: guard_mark(record.run)},
            pass_fds=[channel],
            start_new_session=True,
            check=True,
        )


def live_runs() -> set[str]:
    """Those that have a runner, or a guard that is yet to clear up."""
    marked = _by_mark().items()
    return {mark.removesuffix(_GUARD) for mark, found in marked if mark.endswith(_GUARD) or any(map(_is_runner, found))}


def _by_mark() -> defaultdict[str, list[psutil.Process]]:
    found = defaultdict(list)
    for process in map(_process, psutil.pids()):
        if process and (mark := _mark_of(process)):
            found[mark].append(process)
    return found


def end_marked(mark: str) -> None:
    """Again and again, because a process can start another while it is being ended."""
    for _ in range(5):
        if not end_trees(_by_mark()[mark], mark):
            return


def end_trees(roots: Iterable[psutil.Process], mark: str = "") -> bool:
    """Ends these and their descendants, but no other worker. Returns whether there were any."""
    family = list(filter(_is_not_shared, roots))
    for member in family:
        with suppress(psutil.Error):
            own = (child for child in member.children() if _mark_of(child) in ("", mark) and _is_not_shared(child))
            family += [child for child in own if child not in family]
    family = [member for member in family if member.pid != os.getpid()]
    # psutil signals no process that has taken the id of one that it knew.
    for send in (psutil.Process.terminate, psutil.Process.kill):
        for member in family:
            with suppress(psutil.Error):
                send(member)
        deadline = time.monotonic() + GRACE_SECONDS
        while any(map(_is_alive, family)) and time.monotonic() < deadline:
            time.sleep(0.02)
    return bool(family)


def _process(pid: int) -> psutil.Process | None:
    with suppress(psutil.Error):
        return psutil.Process(pid)
    return None


def _mark_of(process: psutil.Process) -> str:
    with suppress(psutil.Error, OSError):
        return process.environ().get(WORKER_VARIABLE, "")
    return ""


def _module_of(process: psutil.Process) -> str:
    """For a command line such as `python -P -m MODULE`."""
    with suppress(psutil.Error):
        return "".join(process.cmdline()[3:4])
    return ""


def _is_runner(process: psutil.Process) -> bool:
    return _module_of(process) == _RUNNER


def _is_not_shared(process: psutil.Process) -> bool:
    return _module_of(process) not in _SHARED_MODULES


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
