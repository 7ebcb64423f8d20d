"""Starts a turn in an idle session when mail comes.

The wake itself is only a nudge. The prompt hook that it sets off shows the mail, so a wake that the tool drops or
holds back loses nothing, and is tried again.
"""

from __future__ import annotations

import os
import time

from hcom_cli.errors import CliError
from hcom_cli.sessions import bus
from hcom_cli.sessions.processes import is_running
from hcom_cli.sessions.receipts import key_of, shown_to, unread_except
from hcom_cli.sessions.record import SessionRecord, all_records, load, locked
from hcom_cli.shared.text.notices import NUDGE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hcom_cli.hooks.event import Event
    from hcom_cli.shared.wire.inbox import InboxJSON

# Claude Code ignores the ninth continuation in a row without a tool call, and holds back the tenth quick wake.
LONGEST_STREAK = 5
COOLING_SECONDS = 20
TICK_SECONDS = 0.1
POLL_SECONDS = 20
RETRY_SECONDS = 2
TICKS_TO_JOIN = 150
# A waiter ends by nudging, and a nudge that is dropped starts no hook, so it takes a spare to try again.
MOST_WAITERS = 3
# The first pause after a nudge that came to nothing, and after a failed turn. Each later one is three times as long.
DROPPED_NUDGE_SECONDS = 20
FAILED_TURN_SECONDS = 60
LONGEST_PAUSE_SECONDS = 3600
# A launch's own prompt, if it has one, comes within this time of the session's start.
OPENING_SECONDS = 2


def wait_in_hook(event: Event) -> str | None:
    """Returns the prompt to wake the session with, or None if this hook is not needed."""
    if not (name := _agent_once_joined(event.host, event.session_id)):
        return None
    with locked(name) as record:
        if not record or len(waiters := list(filter(is_running, record.waiters))) >= MOST_WAITERS:
            return None
        record.waiters = [*waiters, os.getpid()]
        record.save()
    while (record := load(name)) and record.host == event.host and is_running(record.pid):
        if next(filter(is_running, record.waiters), None) != os.getpid():
            time.sleep(5 * TICK_SECONDS)
        elif prompt := _nudge_if_due(record):
            return prompt
    return None


def keep_nudging(name: str, pid: int) -> None:
    """For a tool that its watcher wakes."""
    while (record := load(name)) and record.pid == pid and is_running(pid):
        if (prompt := _nudge_if_due(record)) and (record := load(name)):
            was_refused = not record.adapter.nudge(record, prompt)
            with locked(name) as current:
                if current and current.nudges:
                    with current.changing_reach():
                        current.nudge_was_refused = was_refused
                    current.save()


def _agent_once_joined(host: int, session_id: str) -> str | None:
    """The event's ordinary hook runs at the same time as this one, and it is the one that makes the record."""
    for _ in range(TICKS_TO_JOIN):
        for record in all_records():
            if (record.session_id, record.host) == (session_id, host) and record.pid:
                return record.name
        time.sleep(TICK_SECONDS)
    return None


def _nudge_if_due(seen: SessionRecord) -> str | None:
    """Waits a while for a reason to wake. If there is one, it counts the nudge and returns its prompt."""
    if not may_nudge(seen):
        time.sleep(TICK_SECONDS)
        return None
    if not (seen.opening or _has_mail(seen)):
        return None
    with locked(seen.name) as record:
        # After any hook meanwhile, the mail may have been shown.
        if not (record and record.pid == seen.pid and record.heard_at == seen.heard_at and may_nudge(record)):
            return None
        with record.changing_reach():
            record.nudges, record.nudged_at = record.nudges + 1, time.time()
        record.waiters = [waiter for waiter in record.waiters if waiter != os.getpid()]
        record.save()
    return record.opening or NUDGE


def may_nudge(record: SessionRecord) -> bool:
    cooling_seconds = COOLING_SECONDS if record.streak >= LONGEST_STREAK else 0
    quiet_seconds = OPENING_SECONDS if record.opening else cooling_seconds
    first_pause = RETRY_SECONDS if record.nudge_was_refused else DROPPED_NUDGE_SECONDS
    is_due = _has_passed(quiet_seconds, record.heard_at) and _has_passed(
        pause_after(record.nudges, first_pause), record.nudged_at
    )
    return record.is_idle and record.wakeable and not record.out_of_reach and is_due


def pause_after(tries: int, first_seconds: float) -> float:
    return min(first_seconds * 3.0 ** min(tries - 1, 20), LONGEST_PAUSE_SECONDS) if tries else 0


def _has_passed(seconds: float, since: float) -> bool:
    """A clock that was set back must not hold up a wake."""
    return abs(time.time() - since) >= seconds


def _has_mail(record: SessionRecord) -> bool:
    from hcom_cli.mail import reading
    from hcom_cli.sessions.local_server import revive_server

    pause = pause_after(record.failures, FAILED_TURN_SECONDS)
    tries_again = record.status == "failed" and _has_passed(pause, record.turn_started_at)
    known = {*shown_to(record, record.name), *([] if tries_again else record.set_aside)}
    try:
        client, cursor = bus.client(record, record.name), None
        for message in client.unread(brake=True) if known else ():
            if key_of(message) not in known:
                break
            cursor = message["event_id"]
        # What is known changes with no word from the server, so a wait that depends on it is short.
        wait = RETRY_SECONDS if cursor else POLL_SECONDS
        page: InboxJSON = client.get("inbox/", brake=True, cursor=cursor, wait=wait)
        if not page["results"]:
            return False
        # Another reader, such as `hcom listen`, may be taking the mail at this moment.
        with reading(record.name):
            return any(unread_except(client, known))
    except CliError as error:
        revive_server(error)
        time.sleep(RETRY_SECONDS)
        return False
