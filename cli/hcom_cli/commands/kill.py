from hcom_cli.acting import client_for
from hcom_cli.arguments import Parser
from hcom_cli.errors import Unreachable
from hcom_cli.output import tell
from hcom_cli.sessions.bindings import acting_name
from hcom_cli.workers.killing import kill, kill_without_server


def main(argv: list[str], name: str | None) -> None:
    parser = Parser(
        "kill",
        "End agents of this device with their processes, in the background or in a terminal.\n"
        "Their work and unread mail are kept. An agent can end only what it spawned.",
        ["hcom kill luna", "hcom kill tag:job", "hcom kill all"],
    )
    parser.add_argument("agents", nargs="+", metavar="NAME", help="a name, tag:TAG or all")
    args = parser.read(argv)
    lines: list[str] = []
    try:
        for line in kill(client_for(name), args.agents):
            lines.append(line)
            print(line, flush=True)
    except Unreachable as error:
        # A person must be able to end a process while the server is down.
        if acting_name(name) or not (lines := list(kill_without_server(args.agents))):
            raise
        print("\n".join(lines))
        tell(f"Warning: {error.detail} It will show them as inactive until you stop them there too.")
    if not lines:
        print("No agent that you can end is running on this device.")
