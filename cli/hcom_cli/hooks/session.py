"""Runs one hook for a session that has joined: finds its record, and keeps that and its watcher alive."""

from hcom_cli.errors import CliError
from hcom_cli.hooks import subagents, turns
from hcom_cli.hooks.event import Event
from hcom_cli.sessions import bus
from hcom_cli.sessions.bindings import bind, unbind
from hcom_cli.sessions.record import Live, load, locked


def handle(event: Event, name: str, hosted: str | None) -> None:
    """`name` is the agent that the session is bound to, or failing that the one that its process is running as."""
    successor = _take_back_name(event, name, hosted) if hosted and hosted != name else None
    name = hosted if hosted and not successor else name
    with locked(name) as record:
        found = record if record and record.pid else None
        live = successor or (found if hosted else _record_for(event, name, found))
        if live is None:
            return
        if event.moment == "session_end":
            _end_session(event, live)
            return
        if live.session_id != event.session_id or hosted:
            bind(event.session_id, name)
            live.session_id, live.reported = event.session_id, False
        live.host = event.host
        try:
            if not subagents.follow(event, live):
                turns.follow(event, live)
        except CliError as error:
            if bus.says_stopped(error):
                if found:
                    bus.leave(live)
                return
        live.ensure_watcher()
        live.save()


def _take_back_name(event: Event, name: str, hosted: str) -> Live | None:
    """A resumed session gets its own name again, unless that is in use or the launch asked for another."""
    with locked(hosted) as live:
        rival = load(name)
        if not live or (rival and rival.is_in_use) or not (live.session_id or live.name_is_made_up):
            return None
        successor = Live(name, event.tool, pid=live.pid, launched=live.launched, briefing=live.briefing, started=False)
        bus.end(live)
    return successor


def _record_for(event: Event, name: str, found: Live | None) -> Live | None:
    """The record of a bound session: a new one if it has just joined or resumed, none if another process has it."""
    opening = event.moment == "session_start" and event.text("source") != "compact"
    if found and found.host == event.host and (found.session_id == event.session_id or event.moment == "prompt"):
        return found
    if found and found.is_in_use:
        if opening and found.session_id != event.session_id:  # The name has gone to another since this one last ran.
            unbind(event.session_id)
        return None
    return None if event.moment == "session_end" else Live(name, event.tool, pid=event.host, started=not opening)


def _end_session(event: Event, live: Live) -> None:
    # Codex does not say whether another session follows in the same process, so the watcher ends a launch.
    another_follows = event.text("reason") in ("clear", "resume") or live.has_mcp
    if not another_follows:
        bus.end(live)
