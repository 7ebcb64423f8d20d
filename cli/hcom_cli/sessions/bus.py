"""The calls that hooks make to the server. None is repeated or waits long: a session must not hang on the bus."""

from contextlib import suppress
from functools import cache

from hcom_cli.client import Client, agent_path
from hcom_cli.errors import CliError
from hcom_cli.sessions.bindings import bind
from hcom_cli.sessions.record import LEASE_SECONDS, SessionRecord
from hcom_cli.sessions.stays import server_id, server_of, stay_of
from hcom_cli.transcripts.bindings import bind_transcript
from hcom_cli.transport import find_server

ANSWER_SECONDS = 2
OTHER_SERVER = "other_server"


def current_server(name: str | None = None) -> Client:
    # The address is looked up each time, because a watcher can outlive a server's address and token.
    return _lasting_client(*find_server(), name)


@cache
def _lasting_client(url: str, token: str, name: str | None) -> Client:
    return Client(url, token, agent=name, retry_seconds=0, timeout=ANSWER_SECONDS)


def client(record: SessionRecord, name: str | None = None) -> Client:
    """All that is said of a session goes through this, which gives only the server that the session joined."""
    found = current_server(name)
    if server_id(found) != server_of(record.stay):
        raise CliError(f"{record.name} joined another server.", code=OTHER_SERVER)
    return found


def joined_another_server(record: SessionRecord) -> bool:
    try:
        client(record)
    except CliError as error:
        return error.code == OTHER_SERVER
    return False


def says_stay_is_over(error: CliError) -> bool:
    return error.code in ("agent_stopped", "unknown_agent", "name_taken", OTHER_SERVER)


def report(record: SessionRecord) -> None:
    record.reported = False
    facts = {"tool": record.tool, **({"session_id": record.session_id} if record.session_id else {})}
    if not record.started:
        agent = client(record).post("agents/", {"name": record.name, "directory": record.directory, **facts})
        record.stay, record.started = stay_of(agent), True
        bind(record.session_id, record.name, record.stay)
    client(record, record.name).report_status(
        record.status,
        context=record.context,
        wakeable=record.wakeable,
        expires_in=LEASE_SECONDS,
        stay=record.stay,
        **facts,
    )
    record.reported = True


def share_transcript(record: SessionRecord) -> None:
    """Lets the record's watcher upload its transcript. Nothing is sent here."""
    if record.started and record.transcript:
        bind_transcript(
            record.name,
            record.stay,
            record.tool,
            record.transcript,
            joined_at=record.transcript_joined_at,
            with_past=record.shares_past,
            watcher=record.watcher,
        )


def wait_for_mail(record: SessionRecord, seconds: float) -> bool:
    """Returns whether there is mail that hooks have yet to show."""
    page = client(record, record.name).get("inbox/", cursor=record.previewed.get(record.name), wait=seconds)
    return bool(page["results"])


def start_subagent(record: SessionRecord, role: str) -> str:
    facts = {"parent": record.name, "role": role[:100], "tool": record.tool, "directory": record.directory}
    return str(client(record).post("agents/", facts)["name"])


def stop_subagent(record: SessionRecord, name: str) -> None:
    # If the server is away, the status runs out by itself.
    with suppress(CliError):
        client(record).stop(name, "finished")


def stop(server: Client, record: SessionRecord, reason: str) -> None:
    """Ends the record's own stay, and is refused if that has ended already."""
    server.post(agent_path(record.name, "stop/"), {"reason": reason, "stay": record.stay})
