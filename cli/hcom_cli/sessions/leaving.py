"""The ways in which a session gets off the bus: it ends, or it goes on alone."""

from contextlib import suppress
from pathlib import Path

from hcom_cli.client import Client
from hcom_cli.errors import CliError
from hcom_cli.sessions import bindings, briefing, bus, receipts
from hcom_cli.sessions.processes import is_running
from hcom_cli.sessions.record import LAUNCHING, SessionRecord, all_records, locked
from hcom_cli.transcripts import bindings as transcript_bindings
from hcom_cli.transcripts.upload import upload_transcripts


def end(record: SessionRecord, *, tool_is_exiting: bool = False) -> None:
    """The session is over, and may be resumed. Its watcher uploads the last of the transcript, and deletes the record.

    A tool that is exiting writes its last lines after its last hook, so the watcher closes that transcript.
    """
    record.pid = 0
    record.save()
    _clear_away(record)
    if record.is_nameless:
        return
    receipts.send(record)
    reason = "it ended before any hook ran" if record.context == LAUNCHING else "session ended"
    is_bound = bindings.agent_of(record.session_id) == record.name
    if is_bound and record.stay and Path(record.transcript).is_file():
        bindings.bind(
            record.session_id, record.name, record.stay, resumed_from=record.transcript, had_mcp=record.has_mcp
        )
    # The stop is under this lock, or an upload could take it for somebody else's and give up the last lines.
    with transcript_bindings.editing(record.name) as transcripts:
        ours = [transcript for transcript in transcripts if transcript["stay"] == record.stay]
        for transcript in ours:
            transcript_bindings.measure(transcript, close=not tool_is_exiting)
        try:
            bus.stop(bus.client(record), record, reason)
        except CliError as error:
            # If the server is away, the status runs out by itself.
            if error.code == "agent_stopped" and is_bound and record.started:
                bindings.unbind(record.session_id)
        else:
            for transcript in ours:
                transcript["stay_outlasted"] = True


def end_dead_sessions() -> None:
    """Frees the name of a tool that has only just died, or that a reboot took with its watcher."""
    for name in [record.name for record in all_records()]:
        with locked(name) as record:
            if record and record.pid and not is_running(record.pid):
                end(record)
    bindings.unbind_deleted_sessions()


def leave(record: SessionRecord) -> None:
    """The stay is over while the session goes on, so the session is left alone from now on."""
    transcript_bindings.close_transcripts(record.name, stay=record.stay)
    _clear_away(record)
    if bindings.agent_of(record.session_id) == record.name:
        bindings.unbind(record.session_id)
    record.delete()


def leave_stay(name: str, stay: str | None) -> None:
    """What `hcom stop` does on this machine. None stands for any stay, when the server cannot say which."""
    with locked(name) as record:
        if record and (stay in (None, record.stay) or not record.stay):
            leave(record)
        transcript_bindings.close_transcripts(name, stay=stay)
        bindings.unbind_agent(name, stay)


def leave_earlier_stay(name: str, new_stay: str) -> None:
    """A session that was stopped from elsewhere may not know it yet when its name is used again."""
    with locked(name) as record:
        if record and record.stay not in ("", new_stay) and is_running(record.pid):
            leave(record)


def leave_server(server: Client, record: SessionRecord) -> None:
    """The machine has connected elsewhere. `server` is the one that the session joined, and gets the last of it."""
    leave_stay(record.name, record.stay)
    with suppress(CliError):
        upload_transcripts(server, record.name)
        bus.stop(server, record, "its machine connected to another server")


def _clear_away(record: SessionRecord) -> None:
    for bound_id in (*record.subagents, *record.mcp_calls):
        bindings.unbind(bound_id)
    briefing.remove_files(record.launch_id)
