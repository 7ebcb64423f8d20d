from collections import Counter

from hcom_cli.acting import client_for
from hcom_cli.arguments import Parser
from hcom_cli.output import print_json, tell
from hcom_cli.shared import __version__, state
from hcom_cli.transport import find_server, version_mismatch


def status(argv: list[str], name: str | None) -> None:
    parser = Parser(
        "status", "Report on the server, this device and the agents.", ["hcom status", "hcom status --json"]
    )
    parser.flag("--json", help="print JSON")
    args = parser.read(argv)
    client = client_for(name)
    server = client.status()
    if mismatch := version_mismatch(server["version"]):
        tell(f"Warning: {mismatch}")
    counts = Counter(agent["status"] for agent in client.agents())
    if args.json:
        local = {"url": client.url, "client_version": __version__, "directory": state.state_dir()}
        print_json({**server, **local, "agents": counts})
        return
    print(f"Server: {client.url} (hcom-server {server['version']}, {server['database']})")
    print(f"Client: hcom {__version__}, state in {state.state_dir()}")
    print(f"Device: {server['device']}")
    print(f"You: {server['agent'] or '(not participating)'}")
    print(f"Agents: {', '.join(f'{count} {status}' for status, count in sorted(counts.items())) or 'none'}")
    print(f"Last event: #{server['last_event_id']}")


def token(argv: list[str], name: str | None) -> None:
    example = 'curl -H "Authorization: Bearer $(hcom token)" http://127.0.0.1:8642/api/v1/agents/'
    Parser("token", "Print this device's token, for calls to the REST API.", [example]).read(argv)
    print(find_server()[1])
