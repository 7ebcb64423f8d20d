"""Runs one hook for a session that has joined: finds its record, and keeps that and its watcher alive."""

from hcom_cli.errors import CliError
from hcom_cli.hooks import subagents, turns
from hcom_cli.hooks.event import Event
from hcom_cli.sessions import bus, leaving
from hcom_cli.sessions.bindings import bind, last_stay_of, unbind
from hcom_cli.sessions.record import SessionRecord, load, locked
from hcom_cli.sessions.stays import server_of
from hcom_cli.sessions.upgrade import adopt


def handle(event: Event, name: str, hosted: str | None) -> None:
    """`name` is the agent that the session is bound to, or failing that the one that its process is running as."""
    successor = _take_back_name(event, name, hosted) if hosted and hosted != name else None
    name = hosted if hosted and not successor else name
    with locked(name) as stored:
        running = stored if stored and stored.pid else None
        record = successor or (running if hosted else _record_for(event, name, running))
        if record is None or not _has_stay(event, record, is_stored=record is running):
            return
        if event.moment == "session_end":
            if not event.tool.another_session_follows(event, record):
                leaving.end(record, tool_is_exiting=True)
            return
        if record.session_id != event.session_id or hosted:
            bind(event.session_id, name, record.stay)
            record.session_id, record.reported = event.session_id, False
        record.host = event.host
        try:
            if not subagents.follow(event, record):
                turns.follow(event, record)
        except CliError as error:
            if bus.says_stay_is_over(error):
                if running:
                    leaving.leave(record)
                return
        record.ensure_watcher()
        record.save()
        bus.share_transcript(record)


def _take_back_name(event: Event, name: str, hosted: str) -> SessionRecord | None:
    """A resumed session gets its own name again, unless that is in use or the launch asked for another."""
    with locked(hosted) as record:
        rival = load(name)
        if not record or (rival and rival.is_in_use) or not (record.session_id or record.name_is_made_up):
            return None
        if server_of(last_stay_of(event.session_id)) not in ("", server_of(record.stay)):
            return None
        successor = _resumed(event, name, record.stay)
        successor.pid, successor.launched, successor.briefing = record.pid, record.launched, record.briefing
        leaving.end(record)
    return successor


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
    stay = last_stay_of(event.session_id)
    if not opening:
        return SessionRecord(name, event.tool.name, stay, pid=event.host)
    record = _resumed(event, name, stay)
    if stay and bus.joined_another_server(record):
        unbind(event.session_id)
        return None
    return record


def _resumed(event: Event, name: str, earlier_stay: str) -> SessionRecord:
    return SessionRecord(name, event.tool.name, earlier_stay, pid=event.host, started=False, shares_past=False)


def _has_stay(event: Event, record: SessionRecord, *, is_stored: bool) -> bool:
    """Only a session from before an upgrade can lack one."""
    try:
        if not record.stay:
            adopt(record, event.session_id)
    except CliError as error:
        if bus.says_stay_is_over(error):
            unbind(event.session_id)
            if is_stored:
                leaving.leave(record)
        return False
    return True
