"""Which name a process goes by when it opens a session that is known, or has none yet."""

from dataclasses import replace

from hcom_cli.sessions import bus, leaving
from hcom_cli.sessions.bindings import agent_of, last_stay_of
from hcom_cli.sessions.record import SessionRecord, load, locked
from hcom_cli.sessions.stays import server_of, stay_of


def earlier_name(session_id: str, server: str) -> str | None:
    """The name that the session had on this server, unless it is in use."""
    name = agent_of(session_id)
    rival = load(name) if name else None
    is_free = not (rival and rival.is_in_use) and server_of(last_stay_of(session_id)) in ("", server)
    return name if is_free else None


def successor_for(hosted: str, session_id: str) -> SessionRecord | None:
    """If the agent `hosted` is to go on under another name in this session, ends it and gives the new record.

    A resumed session gets its own name again, unless the launch asked for another.
    """
    with locked(hosted) as record:
        if not record or not record.pid or not (record.session_id or record.name_is_made_up):
            return None
        if name := earlier_name(session_id, server_of(record.stay)):
            successor = SessionRecord(name, record.tool, record.stay, started=False, shares_past=False)
        elif record.is_nameless:
            agent = bus.start(record, tool=record.tool, session_id=session_id)
            successor = SessionRecord(agent["name"], record.tool, stay_of(agent))
        else:
            return None
        for inherited in _OF_THE_PROCESS:
            setattr(successor, inherited, getattr(record, inherited))
        # The launch's files are the successor's now.
        leaving.end(replace(record, launch_id=""))
    return successor


_OF_THE_PROCESS = (
    *("pid", "host", "directory"),
    *("launched", "launch_id", "has_mcp", "hooks_are_off", "briefing", "briefing_notice", "opening"),
)
