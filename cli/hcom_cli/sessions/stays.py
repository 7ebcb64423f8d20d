"""A stay is an agent's time on the bus, from a start to the next stop. Its id begins with its server's."""

from __future__ import annotations

from hcom_cli.shared.errors import CliError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hcom_cli.client import Client
    from hcom_cli.shared.wire.agents import AgentJSON, ServerJSON

# By address and token. A token is good for one store only, so an answer holds as long as they both do.
_server_ids: dict[tuple[str, str | None], str] = {}


def stay_of(agent: AgentJSON) -> str:
    if not (stay := agent.get("stay")):
        raise CliError("The server is too old to take a session from this client.", "Upgrade hcom-server.")
    return stay


def server_of(stay: str) -> str:
    return stay.partition(".")[0]


def server_id(client: Client) -> str:
    """Asking says nothing of any session."""
    if (client.url, client.token) not in _server_ids:
        _server_ids[client.url, client.token] = _status(client).get("server_id", "")
    return _server_ids[client.url, client.token]


def last_restore(client: Client) -> str:
    return str(_status(client).get("restored_at") or "")


def _status(client: Client) -> ServerJSON:
    from hcom_cli.client import Client

    return Client(client.url, client.token, retry_seconds=client.retry_seconds, timeout=client.timeout).status()
