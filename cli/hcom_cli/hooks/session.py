"""Runs one hook for a session that has joined: finds its record, and keeps that and its watcher alive.

Two hooks run for each tool call, and mostly find nothing to do. So all that is for rarer cases is imported late.
"""

import time
from contextlib import suppress

from hcom_cli.errors import CliError
from hcom_cli.hooks import subagents, turns
from hcom_cli.hooks.event import Event
from hcom_cli.sessions import bus, receipts
from hcom_cli.sessions.bindings import bind, had_mcp, last_stay_of, unbind
from hcom_cli.sessions.record import SessionRecord, load, locked
from hcom_cli.shared.text.notices import NUDGE

# How long a session that has moved waits for the process that it left to end.
MOVING_SECONDS = 3


def handle(event: Event, name: str, hosted: str | None) -> None:
    """`name` is the agent that the session is bound to, or failing that the one that its process is running as."""
    if _turn_away_off_screen(event, hosted or name):
        return
    successor = None
    if hosted:
        from hcom_cli.sessions.naming import successor_for

        try:
            successor = successor_for(hosted, event.session_id)
        except CliError:  # A launch that has no name yet asks for one again at its next hook.
            return
    elif event.moment == "session_start" and event.tool.moved_from(event):
        _wait_until_free(name)
    name = successor.name if successor else hosted or name
    with locked(name) as stored:
        running = stored if stored and stored.pid else None
        record = successor or (running if hosted else _record_for(event, name, running))
        if record is None or not _has_stay(event, record, is_stored=record is running):
            return
        if event.moment != "session_end":
            _follow(event, record, is_new=bool(hosted), is_stored=bool(running))
        elif not event.tool.another_session_follows(event, record):
            from hcom_cli.sessions import leaving

            leaving.end(record, tool_is_exiting=True)


def _follow(event: Event, record: SessionRecord, *, is_new: bool, is_stored: bool) -> None:
    shared = (record.transcript, record.started, record.watcher)
    if record.session_id != event.session_id or is_new:
        _open_session(event, record)
    record.host = event.host
    try:
        if not subagents.follow(event, record):
            turns.follow(event, record)
        if not record.reported:
            bus.report(record)
    except CliError as error:
        if bus.is_stay_over(record, error):
            from hcom_cli.sessions import leaving

            if is_stored:
                leaving.leave(record)
            return
    record.ensure_watcher()
    try:
        event.answer()
    except OSError:
        receipts.take_back(record)
    record.save()
    if shared != (record.transcript, record.started, record.watcher):
        bus.share_transcript(record)


def _open_session(event: Event, record: SessionRecord) -> None:
    bind(event.session_id, record.name, record.stay)
    if record.session_id not in ("", event.session_id):
        receipts.take_back(record)
        record.set_aside = []
        if event.moment in ("session_start", "prompt") and event.text("source") != "compact":
            record.set_status("listening", "start")
    record.session_id, record.reported = event.session_id, False


def _turn_away_off_screen(event: Event, name: str) -> bool:
    record = load(name)
    if not (record and event.tool.is_off_screen(event, record)):
        return False
    if event.moment == "prompt" and NUDGE in event.text("prompt"):
        event.refuse("hcom: this session is no longer on screen, so its mail waits.")
        with suppress(OSError):
            event.answer()
    return True


def _wait_until_free(name: str) -> None:
    deadline = time.monotonic() + MOVING_SECONDS
    while (record := load(name)) and record.is_in_use and time.monotonic() < deadline:
        time.sleep(0.05)


def _record_for(event: Event, name: str, running: SessionRecord | None) -> SessionRecord | None:
    """The record of a bound session: a new one if it has just joined or resumed, none if another process has it."""
    opening = event.moment == "session_start" and event.text("source") != "compact"
    if running and running.host == event.host and (running.session_id == event.session_id or event.moment == "prompt"):
        return running
    if running and running.is_in_use:
        if opening and running.session_id != event.session_id:  # The name has gone to another since this one last ran.
            unbind(event.session_id)
        return None
    if event.moment == "session_end":
        return None
    record = SessionRecord(name, event.tool.name, last_stay_of(event.session_id), pid=event.host)
    if not opening:  # `hcom start` has printed the primer.
        record.primed_for = event.tool.context_mark(event)
        return record
    record.started = record.shares_past = False
    if moved_from := event.tool.moved_from(event):
        record.awaits_copy, record.has_mcp = True, had_mcp(moved_from)
    if record.stay and bus.joined_another_server(record):
        unbind(event.session_id)
        return None
    return record


def _has_stay(event: Event, record: SessionRecord, *, is_stored: bool) -> bool:
    """Only a session from before an upgrade can lack one."""
    if record.stay:
        return True
    from hcom_cli.sessions import leaving, upgrade

    try:
        upgrade.adopt(record, event.session_id)
    except CliError as error:
        if bus.says_stay_is_over(error):
            unbind(event.session_id)
            if is_stored:
                leaving.leave(record)
        return False
    return True
