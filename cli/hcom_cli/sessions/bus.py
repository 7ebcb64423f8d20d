"""The calls that hooks make to the server. None is repeated or waits long: a session must not hang on the bus."""

from contextlib import suppress
from functools import cache

from hcom_cli.client import JSON, Client
from hcom_cli.errors import CliError
from hcom_cli.sessions.bindings import unbind
from hcom_cli.sessions.record import LEASE_SECONDS, Live
from hcom_cli.transport import find_server

ANSWER_SECONDS = 2


def client(name: str | None = None) -> Client:
    # The address is looked up each time, because a watcher can outlive a server.
    return _client(*find_server(), name)


@cache
def _client(url: str, token: str, name: str | None) -> Client:
    return Client(url, token, agent=name, patience=0, timeout=ANSWER_SECONDS)


def report(live: Live) -> None:
    live.reported = False
    facts = {"tool": live.tool, **({"session_id": live.session_id} if live.session_id else {})}
    if not live.started:
        client().post("agents/", {"name": live.name, "directory": live.directory, **facts})
        live.started = True
    client(live.name).report_status(
        live.status, context=live.context, wakeable=live.wakeable, expires_in=LEASE_SECONDS, **facts
    )
    live.reported = True


def unread(live: Live, name: str, wait: float | None = None) -> JSON:
    """The first page of the mail that hooks have yet to show to the agent, or to one of its subagents."""
    page: JSON = client(name).get("inbox/", cursor=live.previewed.get(name), wait=wait)
    return page


def start_subagent(live: Live, role: str) -> str:
    facts = {"parent": live.name, "role": role[:100], "tool": live.tool, "directory": live.directory}
    return str(client().post("agents/", facts)["name"])


def stop(name: str, reason: str) -> None:
    # If the server is away, the status runs out by itself.
    with suppress(CliError):
        client().stop(name, reason)


def end(live: Live) -> None:
    """The session is over. Its watcher uploads the last of the transcript, and deletes the record."""
    live.pid = 0
    live.save()
    stop(live.name, "session ended")


def says_stopped(error: CliError) -> bool:
    return error.code in ("agent_stopped", "unknown_agent", "name_taken")


def leave(live: Live) -> None:
    """Someone has stopped the agent while its session goes on, so the session is left alone from now on."""
    unbind(live.session_id)
    live.delete()
