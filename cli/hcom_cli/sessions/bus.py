"""The calls that hooks make to the server. None is repeated or waits long: a session must not hang on the bus.

Most hooks make none, so what only a call needs is imported by the call.
"""

from __future__ import annotations

from contextlib import suppress
from functools import cache

from hcom_cli.errors import CliError, Unreachable
from hcom_cli.sessions.bindings import bind
from hcom_cli.sessions.record import LEASE_SECONDS, SessionRecord
from hcom_cli.sessions.stays import server_id, server_of, stay_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hcom_cli.client import Client
    from hcom_cli.shared.wire.agents import AgentJSON

ANSWER_SECONDS = 2
OTHER_SERVER = "other_server"
# Far more than the server keeps, so that it has masked a credential whole before it cuts.
DETAIL_LENGTH = 10_000


def current_server(name: str | None = None) -> Client:
    from hcom_cli.transport import find_server

    # The address is looked up each time, because a watcher can outlive a server's address and token.
    return _lasting_client(*find_server(), name)


@cache
def _lasting_client(url: str, token: str, name: str | None) -> Client:
    from hcom_cli.client import Client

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


def is_stay_over(record: SessionRecord, error: CliError) -> bool:
    """Not if an older backup has only lost the stay: it is then taken up again."""
    if not record.started or error.code not in ("agent_stopped", "unknown_agent"):
        return says_stay_is_over(error)
    facts = {"name": record.name, "tag": record.tag or None, "stay": record.stay, **_facts(record)}
    try:
        start(record, **facts)
    except CliError as refusal:
        return not isinstance(refusal, Unreachable) and refusal.status < 500
    # The server may also have lost which parts of the session were kept back.
    record.reported, record.shares_past = False, False
    record.subagents.clear()
    return False


def start(record: SessionRecord, **facts: str | None) -> AgentJSON:
    """For an agent that the server may not know, and so not its project either."""
    from hcom_cli.projects import project_fields

    started: AgentJSON = client(record).post("agents/", facts | project_fields(record.directory))
    return started


def report(record: SessionRecord) -> None:
    record.reported = False
    if not record.is_nameless:
        facts = _facts(record)
        if not record.started:
            record.stay, record.started = stay_of(client(record).post("agents/", {"name": record.name, **facts})), True
            bind(record.session_id, record.name, record.stay)
        client(record, record.name).report_status(
            record.status,
            context=record.context,
            detail=_storable(record.detail[:DETAIL_LENGTH]),
            wakeable=record.wakes_for_mail,
            expires_in=LEASE_SECONDS,
            stay=record.stay,
            **facts,
        )
    record.reported, record.has_news = True, False


def _facts(record: SessionRecord) -> dict[str, str]:
    facts = {"tool": record.tool, "session_id": record.session_id, "directory": _storable(record.directory)}
    return {key: value for key, value in facts.items() if value} | {"branch": branch_of(record.directory)}


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode().replace("\0", "")


def branch_of(directory: str) -> str:
    import subprocess

    command = ["git", "-C", directory, "branch", "--show-current"]
    with suppress(OSError, subprocess.SubprocessError):
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=ANSWER_SECONDS)
        return done.stdout.decode(errors="replace").strip()
    return ""


def share_transcript(record: SessionRecord) -> None:
    """Lets the record's watcher upload its transcript. Nothing is sent here."""
    if record.started and record.transcript:
        from hcom_cli.transcripts.bindings import bind_transcript

        bind_transcript(
            record.name,
            record.stay,
            record.tool,
            record.transcript,
            joined_at=record.transcript_joined_at,
            with_past=record.shares_past,
            watcher=record.watcher,
        )


def start_subagent(record: SessionRecord, role: str) -> str:
    facts = {"parent": record.name, "role": role[:100], "tool": record.tool, "directory": record.directory}
    subagent: AgentJSON = client(record).post("agents/", facts)
    return subagent["name"]


def stop_subagent(record: SessionRecord, name: str) -> None:
    # If the server is away, the status runs out by itself.
    with suppress(CliError):
        client(record).stop(name, "finished")


def stop(server: Client, record: SessionRecord, reason: str) -> None:
    """Ends the record's own stay, and is refused if that has ended already."""
    from hcom_cli.client import agent_path

    server.post(agent_path(record.name, "stop/"), {"reason": reason, "stay": record.stay})
