"""The client that a command uses."""

import os

from hcom_cli import tools
from hcom_cli.client import Client
from hcom_cli.errors import CliError
from hcom_cli.sessions.bindings import LAUNCH_VARIABLE, acting_name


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


def check_may_send(client: Client) -> None:
    """With no agent a message goes out under the user's own name, which a launched session must not pass for."""
    if not client.agent and os.environ.get(LAUNCH_VARIABLE):
        raise CliError("Nothing was sent, because this session is not on the bus.", "`hcom start --as NAME` joins it.")


def person_client(name: str | None, act: str) -> Client:
    """For what only a person may do. The server cannot tell that a shell with no agent's name is a coding tool's."""
    if agent := acting_name(name):
        raise CliError(f"Only a person can {act}, and this acts as {agent}.", "Use your own terminal or the browser.")
    for tool in tools.innermost_first():
        if os.environ.get(tool.shell_variable):
            raise CliError(
                f"Only a person can {act}, and this is {tool.title}'s shell.", "Use your own terminal or the browser."
            )
    return Client()
