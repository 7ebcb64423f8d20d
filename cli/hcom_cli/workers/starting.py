"""Starts workers, all or none."""

import json
import os
import shutil
import socket
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path

from hcom_cli.bundles.take_over import prepare_take_over
from hcom_cli.client import Client
from hcom_cli.errors import CliError
from hcom_cli.output import tell
from hcom_cli.projects import project_fields
from hcom_cli.sessions import bindings, leaving
from hcom_cli.sessions.environment import agent_environment
from hcom_cli.sessions.stays import stay_of
from hcom_cli.shared import state
from hcom_cli.shared.text.wording import count_text
from hcom_cli.workers import processes
from hcom_cli.workers.bus import start_fields
from hcom_cli.workers.ending import end_worker, running_workers
from hcom_cli.workers.record import WorkerRecord, load, new_run
from hcom_cli.workers.worktrees import own_worktree

MOST_WORKERS = 8
STARTING_SECONDS = 120


def check_is_installed(record: WorkerRecord) -> None:
    if not (find_spec("acp") and find_spec("mcp")):
        raise CliError(
            "The SDKs that workers need are not installed.",
            "Install this package with its workers extra: pip install './cli[workers]' in the checkout.",
        )
    row = record.row
    if not shutil.which(row.command[0]):
        hint = f"Install it with `npm install -g {row.package}`." if row.package else ""
        raise CliError(f"This worker needs `{row.command[0]}`, which is not on the PATH.", hint)
    if not Path(record.directory).is_dir():
        raise CliError(f"There is no folder {record.directory}.")


def most_workers() -> int:
    given = os.environ.get("HCOM_MAX_WORKERS", "").strip()
    if given and not given.isdecimal():
        raise CliError(f"HCOM_MAX_WORKERS must be a whole number, not {given!r}.")
    return int(given) if given else MOST_WORKERS


def check_room(running: int, more: int) -> None:
    if running + more > (most := most_workers()):
        raise CliError(
            f"A device runs at most {count_text(most, 'worker')}: it has {running}, and you ask for {more} more.",
            "End some with `hcom kill`, or set HCOM_MAX_WORKERS.",
        )


@dataclass(frozen=True)
class Placing:
    tag: str | None = None
    in_worktrees: bool = False
    # The full name of the agent whose place the worker takes.
    takes_over: str = ""
    # None leaves it to the folder, or for a resume as it was.
    project: str | None = None


@contextmanager
def started(client: Client, records: Sequence[WorkerRecord], placing: Placing) -> Iterator[list[WorkerRecord]]:
    """The workers are ready inside the block, and take mail after it. If it fails, nothing of them is left.

    It gives those whose tool could not load or copy their session.
    """
    leaving.end_dead_sessions()
    if placing.takes_over or any(_replaces_a_session(client, record, placing.tag) for record in records):
        _try_out(records[0])
    with ExitStack() as undo:
        channels = []
        with state.locked("starting-workers"):
            running = [record for record in running_workers() if record.name != placing.takes_over]
            check_room(len(running), len(records))
            for record in records:
                _check_name_is_free(record.name, placing.tag, running)
                channels.append(undo.enter_context(_worker(client, record, placing)))
        deadline = time.monotonic() + STARTING_SECONDS
        pairs = zip(records, channels, strict=True)
        yield [record for record, channel in pairs if not _wait_until_ready(record, channel, deadline)]
        for channel in channels:
            # One that has died meanwhile is stopped by its guard, which tells whoever waits for its answer.
            with suppress(OSError):
                channel.sendall(b"g")


def _full_name(wanted: str, tag: str | None) -> str:
    prefix = f"{tag.removesuffix('-')}-".lower() if tag else ""
    return prefix + wanted.lower().removeprefix(prefix)


def _replaces_a_session(client: Client, record: WorkerRecord, tag: str | None) -> bool:
    """Joining under a stopped agent's name makes the server forget the session that `hcom resume` would open."""
    if record.is_resumed or not record.name:
        return False
    try:
        earlier = client.find_agent(_full_name(record.name, tag))
    except CliError as error:
        if error.status != 404:
            raise
        return False
    return earlier["status"] in ("stopped", "inactive") and bool(earlier["session_id"])


def _check_name_is_free(wanted: str, tag: str | None, running: list[WorkerRecord]) -> None:
    """The server would give away the name of a worker that has only been silent, as when its machine slept."""
    name = _full_name(wanted, tag)
    if any(record.name == name and not record.reason for record in running):
        raise CliError(f"{name} is running.", f"Choose another name, or first run `hcom kill {name}`.")


def _try_out(pattern: WorkerRecord) -> None:
    """Taking an agent's place cannot be undone, so the tool first shows that it starts."""
    trial = replace(pattern, name=f"trial-{pattern.run}", run=new_run())
    try:
        with _runner(trial) as channel:
            _wait_until_ready(trial, channel, time.monotonic() + STARTING_SECONDS)
    finally:
        _discard(trial, "it was a trial")


@contextmanager
def _worker(client: Client, record: WorkerRecord, placing: Placing) -> Iterator[socket.socket]:
    with ExitStack() as stack:
        if placing.takes_over and placing.in_worktrees:
            stack.enter_context(own_worktree(record, placing.takes_over))
        _join(client, record, placing)
        if (earlier := load(record.name)) and not earlier.is_over:
            processes.end_marked(processes.guard_mark(earlier.run))
            processes.end_marked(earlier.run)
            earlier.is_over = True
        try:
            if placing.in_worktrees and not placing.takes_over:
                stack.enter_context(own_worktree(record, record.name))
            yield stack.enter_context(_runner(record))
        except BaseException as error:
            _discard(record, f"did not start: {str(error) or 'interrupted'}")
            if earlier:
                earlier.save()
            raise


def _join(client: Client, record: WorkerRecord, placing: Placing) -> None:
    # Starting an agent makes a client act as that agent.
    own = Client(client.url, client.token, agent=client.agent)
    fields = {"tag": placing.tag, **start_fields(record)}
    if not record.is_resumed:
        fields |= project_fields(record.directory, placing.project)
    if placing.takes_over:
        plan = prepare_take_over(own, placing.takes_over, record.directory)
        agent, briefing = plan.carry_out(record.name or None, **fields)
        record.briefing, record.is_resumed = briefing.text, True
        tell(briefing.notice)
    else:
        agent = own.start(record.name or None, **fields)
    record.name, record.stay = agent["name"], stay_of(agent)
    leaving.leave_earlier_stay(record.name, record.stay)
    bindings.unbind_agent(record.name, None)


def _runner(record: WorkerRecord) -> socket.socket:
    """Starts it, and gives the channel to it."""
    ours, theirs = socket.socketpair()
    record.save()
    with theirs:
        processes.start_runner(record, agent_environment(record.name), theirs.fileno())
    return ours


def _discard(record: WorkerRecord, reason: str) -> None:
    end_worker(record, reason)
    record.log.unlink(missing_ok=True)
    record.journal.unlink(missing_ok=True)
    record.delete()


def _wait_until_ready(record: WorkerRecord, channel: socket.socket, deadline: float) -> bool:
    """Returns whether the session has the past that it should have."""
    channel.settimeout(max(deadline - time.monotonic(), 0.1))
    try:
        with channel.makefile("rb") as lines:
            news = json.loads(lines.readline() or "{}")
    except TimeoutError:
        raise CliError(f"{record.row.title} was not ready within {STARTING_SECONDS} seconds.") from None
    if "has_past" not in news:
        last_line = record.log.read_text(errors="replace").strip().rpartition("\n")[2]
        raise CliError(news.get("failure") or f"The runner of {record.name} died. {last_line}")
    record.session_id = record.reloaded().session_id
    return bool(news["has_past"])
