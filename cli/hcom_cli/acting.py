"""The client that a command uses."""

from hcom_cli.client import Client
from hcom_cli.errors import CliError
from hcom_cli.sessions.bindings import acting_name


def client_for(name: str | None) -> Client:
    """`name` is the value of --name. With no identity at all, the client acts for the device."""
    return Client(agent=acting_name(name))


def agent_client(name: str | None) -> tuple[Client, str]:
    """For commands that need an agent: the client, and the agent's full name."""
    client = client_for(name)
    # The server has the last word: it knows that luna is api-luna, and which agent a narrow token is for.
    client.agent = client.status()["agent"]
    if not client.agent:
        raise CliError("This command needs an agent.", "Run `hcom start`, then pass --name NAME or set HCOM_NAME.")
    return client, client.agent
