"""Starts a turn in an idle session when mail comes.

The wake itself is only a nudge. The prompt hook that it sets off shows the mail, so a wake that the tool drops or
holds back loses nothing.
"""

import os
import time

from hcom_cli.errors import CliError
from hcom_cli.hooks.event import Event
from hcom_cli.sessions import bus
from hcom_cli.sessions.record import Live, everyone, is_running, load, locked

NUDGE = "This is hcom, not your user: mail has come for you. If none is shown with this, there is nothing to do."
# Claude Code ignores the ninth continuation in a row without a tool call, and holds back the tenth quick wake.
LONGEST_STREAK = 5
COOLING_SECONDS = 20
TICK_SECONDS = 0.1
POLL_SECONDS = 20
RETRY_SECONDS = 2
TICKS_TO_JOIN = 150


def wait_for_claude(event: Event) -> bool:
    """The `asyncRewake` hook. Returns True when the session should wake, and at once False if another is waiting."""
    name = _agent_once_joined(event)
    if name is None:
        return False
    with locked(name) as live:
        if not live or is_running(live.waiter):
            return False
        live.waiter = os.getpid()
        live.save()
    return _wait_for_reason(name, event.host) is not None


def keep_waking_codex(name: str, pid: int) -> None:
    import subprocess

    while live := _wait_for_reason(name, pid):
        command = ["codex", "queue", "--thread", live.session_id, "--message", NUDGE]
        try:
            subprocess.run(command, stdout=subprocess.DEVNULL, check=True, timeout=60)
        except (OSError, subprocess.SubprocessError):
            with locked(name) as current:
                if current:
                    current.set_wakeable(False)
                    current.save()


def _agent_once_joined(event: Event) -> str | None:
    """The event's ordinary hook runs at the same time as this one, and it is the one that makes the record."""
    for _ in range(TICKS_TO_JOIN):
        for live in everyone():
            if (live.session_id, live.host) == (event.session_id, event.host):
                return live.name
        time.sleep(TICK_SECONDS)
    return None


def _wait_for_reason(name: str, pid: int) -> Live | None:
    """Returns when the agent is idle with mail to show, or with None when it no longer runs in this process."""
    while (live := load(name)) and pid in (live.pid, live.host) and is_running(live.pid):
        if not _may_nudge(live):
            time.sleep(TICK_SECONDS)
        elif _has_mail(live):
            with locked(name) as live:
                if live and pid in (live.pid, live.host) and _may_nudge(live):
                    live.nudged, live.waiter = True, 0
                    live.save()
                    return live
    return None


def _may_nudge(live: Live) -> bool:
    cooled = live.streak < LONGEST_STREAK or time.time() - live.heard_at > COOLING_SECONDS
    return live.status == "listening" and live.wakeable and not live.nudged and cooled


def _has_mail(live: Live) -> bool:
    try:
        return bool(bus.unread(live, live.name, wait=POLL_SECONDS)["results"])
    except CliError:
        time.sleep(RETRY_SECONDS)
        return False
