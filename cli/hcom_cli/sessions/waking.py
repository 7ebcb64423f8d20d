"""Starts a turn in an idle session when mail comes.

The wake itself is only a nudge. The prompt hook that it sets off shows the mail, so a wake that the tool drops or
holds back loses nothing.
"""

import os
import time

from hcom_cli.errors import CliError
from hcom_cli.hooks.event import Event
from hcom_cli.sessions import bus
from hcom_cli.sessions.processes import is_running
from hcom_cli.sessions.record import SessionRecord, all_records, load, locked
from hcom_cli.shared.text.notices import NUDGE

# Claude Code ignores the ninth continuation in a row without a tool call, and holds back the tenth quick wake.
LONGEST_STREAK = 5
COOLING_SECONDS = 20
TICK_SECONDS = 0.1
POLL_SECONDS = 20
RETRY_SECONDS = 2
TICKS_TO_JOIN = 150


def wait_in_hook(event: Event) -> bool:
    """Returns True when the session should wake, and at once False if another hook is waiting already."""
    name = _agent_once_joined(event)
    if name is None:
        return False
    with locked(name) as record:
        if not record or is_running(record.waiter):
            return False
        record.waiter = os.getpid()
        record.save()
    return _wait_until_idle_with_mail(name, event.host) is not None


def keep_nudging(name: str, pid: int) -> None:
    """For a tool that its watcher wakes."""
    while record := _wait_until_idle_with_mail(name, pid):
        if not record.adapter.nudge(record, NUDGE):
            with locked(name) as current:
                if current:
                    current.set_wakeable(False)
                    current.save()


def _agent_once_joined(event: Event) -> str | None:
    """The event's ordinary hook runs at the same time as this one, and it is the one that makes the record."""
    for _ in range(TICKS_TO_JOIN):
        for record in all_records():
            if (record.session_id, record.host) == (event.session_id, event.host):
                return record.name
        time.sleep(TICK_SECONDS)
    return None


def _wait_until_idle_with_mail(name: str, pid: int) -> SessionRecord | None:
    """Returns None when the agent no longer runs in this process."""
    while (record := load(name)) and pid in (record.pid, record.host) and is_running(record.pid):
        if not _may_nudge(record):
            time.sleep(TICK_SECONDS)
        elif _has_mail(record):
            with locked(name) as record:
                if record and pid in (record.pid, record.host) and _may_nudge(record):
                    record.nudged, record.waiter = True, 0
                    record.save()
                    return record
    return None


def _may_nudge(record: SessionRecord) -> bool:
    cooled = record.streak < LONGEST_STREAK or time.time() - record.heard_at > COOLING_SECONDS
    return record.status == "listening" and record.wakeable and not record.nudged and cooled


def _has_mail(record: SessionRecord) -> bool:
    try:
        return bus.wait_for_mail(record, POLL_SECONDS)
    except CliError:
        time.sleep(RETRY_SECONDS)
        return False
