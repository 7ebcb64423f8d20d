"""Sessions that release 0.1.0 bound. It did not record their server, so none is trusted until a server knows it."""

import os
import signal
from contextlib import suppress

from hcom_cli.errors import CliError
from hcom_cli.sessions import bus
from hcom_cli.sessions.bindings import bind
from hcom_cli.sessions.record import SessionRecord, all_records
from hcom_cli.sessions.stays import stay_of


def adopt(record: SessionRecord, session_id: str) -> None:
    """Gives the record a stay, if this server's agent is that very session. Only its work from now on is uploaded."""
    _end_watcher(record)
    server, session_id = bus.current_server(), record.session_id or session_id
    agent = server.find_agent(record.name)
    if agent["session_id"] != session_id or (record.started and agent["status"] == "stopped"):
        raise CliError(f"This session is not {record.name} here.", code=bus.OTHER_SERVER)
    record.stay = stay_of(server.post("agents/", {"name": record.name, "tool": record.tool, "session_id": session_id}))
    record.started, record.reported, record.shares_past, record.transcript = True, False, False, ""
    # That release gave the primer at the session's start, and recorded neither that nor the MCP server.
    record.primed_for, record.has_mcp = session_id, record.launched and record.adapter.launches_with_mcp
    bind(session_id, record.name, record.stay)


def end_old_watchers() -> None:
    for record in all_records():
        if not record.stay:
            _end_watcher(record)


def _end_watcher(record: SessionRecord) -> None:
    """The watcher still runs the old code, which uploads to whichever server the machine is connected to."""
    if record.is_watched:
        with suppress(ProcessLookupError):
            os.kill(record.watcher, signal.SIGTERM)
    record.watcher = 0
