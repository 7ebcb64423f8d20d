"""Ends this device's agents with their processes."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import psutil

from hcom_cli.client import Client
from hcom_cli.errors import CliError
from hcom_cli.selection import agents_selected, is_group, names_selected
from hcom_cli.sessions import record as sessions
from hcom_cli.sessions.leaving import leave_stay
from hcom_cli.shared.text.terminal import safe_line
from hcom_cli.transcripts.upload import upload_transcripts
from hcom_cli.workers import processes
from hcom_cli.workers.ending import end_worker
from hcom_cli.workers.record import WorkerRecord, all_workers, load

REASON = "killed"


def kill(client: Client, typed_names: Sequence[str]) -> Iterator[str]:
    """Gives a line for each agent. The server has the say on which an agent may kill, so it is asked first."""
    device = client.status()["device"]
    # All are looked up first, so that one mistyped name ends nobody.
    chosen = [(typed, agent) for typed in typed_names for agent in agents_selected(client, typed)]
    if elsewhere := [agent["address"] for _, agent in chosen if agent["device"] != device]:
        raise CliError(f"{elsewhere[0]} runs on another machine.", "Run this there.")
    by_name = {agent["name"] for typed, agent in chosen if not is_group(typed)}
    # A subagent has no process of its own, and stops with its parent.
    names = dict.fromkeys(one["name"] for _, one in chosen if one["name"] in by_name or not one["parent_name"])
    for name in names:
        # Read before the stop, at which a session's watcher deletes its record and a worker ends by itself.
        session, worker = sessions.load(name), load(name)
        upload_transcripts(client, name)
        try:
            client.kill(name, REASON)
        except CliError as error:
            if error.code != "not_its_worker" or name in by_name:
                raise
        else:
            yield _end_processes(name, session, worker)


def kill_without_server(typed_names: Sequence[str]) -> Iterator[str]:
    local = [*(one.name for one in all_workers() if not one.is_over), *(one.name for one in sessions.all_records())]
    for name in names_selected(sorted(set(local)), typed_names):
        yield _end_processes(name, sessions.load(name), load(name))


def _end_processes(name: str, session: sessions.SessionRecord | None, worker: WorkerRecord | None) -> str:
    if session and session.pid:
        leave_stay(name, session.stay)
        if not session.launched and session.adapter.may_share_process:
            return f"Stopped {name}. Its process is left running, because other sessions may share it."
        if process := _process_of(session):
            processes.end_trees([process])
            return f"Killed {name}."
    if not worker or (worker.is_over and not worker.worktree):
        return f"Stopped {name}. It has no process that hcom knows of."
    worker.update(reason=REASON)
    end_worker(worker, REASON)
    where = f" Its work is in {worker.worktree}, on the branch {worker.branch}." if worker.worktree else ""
    return safe_line(f"Killed {name}.{where}")


def _process_of(session: sessions.SessionRecord) -> psutil.Process | None:
    """The tool had the id when it was last heard from, so a process that began after that is another."""
    with suppress(psutil.Error):
        if (process := psutil.Process(session.pid)).create_time() <= session.heard_at:
            return process
    return None
