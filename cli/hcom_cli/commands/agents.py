from __future__ import annotations

import os
from argparse import Namespace
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from hcom_cli import tools
from hcom_cli.acting import agent_client, client_for
from hcom_cli.arguments import Parser
from hcom_cli.client import JSON, Client
from hcom_cli.commands.project_flags import add_project_flags, chosen_project
from hcom_cli.errors import CliError, Unreachable
from hcom_cli.hooks.primer import naming_advice, primer
from hcom_cli.output import print_json, tell, tell_of_masking
from hcom_cli.selection import agents_selected, names_selected
from hcom_cli.sessions import bindings
from hcom_cli.sessions.stays import stay_of
from hcom_cli.shared.text.agents import agents_text
from hcom_cli.shared.text.terminal import safe_line
from hcom_cli.transcripts.bindings import agents_with_transcripts, bind_transcript, open_binding, size_of
from hcom_cli.transcripts.upload import upload_transcripts

if TYPE_CHECKING:
    from hcom_cli.shared.wire.agents import AgentJSON


def start(argv: list[str], name: str | None) -> None:
    parser = Parser(
        "start",
        "Become an agent. A stopped name comes back with its unread mail.\n"
        "Where a coding tool's shell names its session, that session's later commands act as this agent.",
        ["hcom start", "hcom start --as luna --tag api", "hcom start --as luna --transcript session.jsonl"],
    )
    parser.add_argument("--as", dest="wanted", metavar="NAME", help="letters, digits, - and _; else one is made up")
    parser.add_argument("--tag", help="a prefix for the name: api gives api-luna")
    parser.add_argument("--project", metavar="NAME", help="else HCOM_PROJECT, or this folder's git repository")
    parser.add_argument("--parent", metavar="NAME", help="start as this agent's subagent")
    parser.add_argument("--transcript", metavar="PATH", help=f"a session file of {tools.any_title()}")
    parser.flag("--json", help="print the agent as JSON")
    args = parser.read(argv)
    transcript = None if args.transcript is None else _transcript_at(args.transcript)
    # A subagent's shell has its parent's session id, which must go on meaning the parent.
    session_id = "" if args.parent else next(iter(bindings.current_sessions()), "")
    from hcom_cli.projects import project_fields

    client = Client()
    agent = client.start(
        _name_to_start(args, name),
        tag=args.tag,
        parent=args.parent,
        tool=transcript[0] if transcript else "",
        directory=os.fsencode(Path.cwd()).decode(errors="replace"),
        session_id=session_id,
        **project_fields(Path.cwd(), args.project),
        **({"branch": branch} if (branch := _branch()) else {}),
    )
    _bind(client, agent, session_id, transcript)
    if args.json:
        print_json(agent)
        return
    from hcom_cli.hooks.install import reach_this_session

    print(f"[hcom:{agent['name']}]\n{primer(agent['name'], hooked=reach_this_session())}")
    if not session_id:
        print(naming_advice(agent["name"], agent.get("stay") or "unknown"))
    if agent["unread_count"]:
        tell(f"{agent['unread_count']} unread: `hcom listen` shows them.")


def _branch() -> str:
    from hcom_cli.bundles.git import Repository, find_root

    # An agent starts all the same where git is missing or refuses the folder.
    with suppress(CliError):
        if root := find_root(Path.cwd()):
            return Repository(root).branch()
    return ""


def _bind(client: Client, agent: AgentJSON, session_id: str, transcript: tuple[str, str] | None) -> None:
    from hcom_cli.sessions.leaving import leave_earlier_stay

    leave_earlier_stay(agent["name"], agent.get("stay") or "")
    if session_id:
        bindings.bind(session_id, agent["name"], stay_of(agent))
    if transcript:
        tool, path = transcript
        bind_transcript(agent["name"], stay_of(agent), tool, path, joined_at=size_of(path))
        tell_of_masking(upload_transcripts(client, agent["name"]))


def _name_to_start(args: Namespace, name: str | None) -> str | None:
    if args.wanted is not None:
        return str(args.wanted)
    return None if args.parent else bindings.acting_name(name)


def _transcript_at(typed: str) -> tuple[str, str]:
    from hcom_cli.transcripts.session_file import tool_of

    path = Path(typed).expanduser().resolve()
    try:
        tool = tool_of(str(path))
    except OSError as error:
        raise CliError(f"Cannot read the transcript {typed}: {error.strerror}.") from None
    if tool is None:
        raise CliError(f"{typed} is not a session file of {tools.any_title()} (JSON lines in UTF-8).")
    return tool, str(path)


def stop(argv: list[str], name: str | None) -> None:
    parser = Parser(
        "stop",
        "Stop agents of this device, and their subagents. Their unread mail is kept.",
        ["hcom stop", "hcom stop luna nova", "hcom stop tag:api", "hcom stop all"],
    )
    parser.add_argument("agents", nargs="*", metavar="NAME", help="a name, tag:TAG or all; yourself if none")
    args = parser.read(argv)
    from hcom_cli.sessions.leaving import leave_stay

    try:
        client = client_for(name)
        # All are looked up first, so that one mistyped name stops nobody.
        typed_names = args.agents or [agent_client(name)[1]]
        agents = {agent["address"]: agent for typed in typed_names for agent in agents_selected(client, typed)}
    except CliError as error:
        if isinstance(error, Unreachable) or error.status >= 500:
            _stop_sharing(args.agents or [bindings.acting_name(name) or ""])
        raise
    own = [agent for agent in agents.values() if agent["address"] == agent["name"]]
    for agent in own:
        leave_stay(agent["name"], agent.get("stay"))
    tell_of_masking(upload_transcripts(client, *(agent["name"] for agent in own)))
    for address in agents:
        client.stop(address)
    print(f"Stopped: {', '.join(agents)}" if agents else "No agent is running on this device.")


def _stop_sharing(typed_names: list[str]) -> None:
    """Whoever stops an agent expects its session to be private from then on, whether or not the server has heard."""
    from hcom_cli.sessions.leaving import leave_stay
    from hcom_cli.sessions.record import all_records

    local = sorted({*bindings.bound_agents(), *agents_with_transcripts(), *(record.name for record in all_records())})
    for agent in names_selected(local, typed_names):
        leave_stay(agent, None)
        tell(f"Nothing more of {agent}'s session will be uploaded. Stop it again once the server is back.")


def list_agents(argv: list[str], name: str | None) -> None:
    parser = Parser(
        "list",
        "List the agents: ▶ active, ◉ listening, ■ blocked, ! failed, ○ inactive. +2 counts unread mail.",
        ["hcom list", "hcom list --names", "hcom list luna status", "hcom list self --json"],
    )
    parser.add_argument("agent", nargs="?", metavar="NAME", help="one agent, or self")
    parser.add_argument("field", nargs="?", metavar="FIELD", help="one key of its JSON")
    parser.flag("--stopped", help="list the stopped ones instead")
    add_project_flags(parser)
    parser.flag("--names", help="print names only")
    parser.flag("-v", "--verbose", help="cut no folder or detail short")
    parser.flag("--json", help="print JSON")
    args = parser.read(argv)
    if args.agent:
        client, wanted = agent_client(name) if args.agent == "self" else (client_for(name), args.agent)
        agents = [client.find_agent(wanted)]
    else:
        client = client_for(name)
        agents = client.agents(status="stopped" if args.stopped else None, project=chosen_project(client, args))
    if args.field:
        facts = _with_local_facts(agents[0])
        if args.field not in facts:
            parser.error(f"there is no field {args.field!r}. Use {', '.join(facts)}")
        print(safe_line(str("" if facts[args.field] is None else facts[args.field])))
    elif args.json:
        print_json(_with_local_facts(agents[0]) if args.agent else list(map(_with_local_facts, agents)))
    elif args.names:
        print("".join(f"{agent['address']}\n" for agent in agents), end="")
    else:
        if not args.agent:
            print(f"Your name: {safe_line(client.agent or '(not participating)')}")
        print(agents_text(agents, verbose=args.verbose))


def _with_local_facts(agent: AgentJSON) -> JSON:
    binding = open_binding(agent["name"])
    is_current = binding and binding["stay"] == agent.get("stay") and agent["status"] != "stopped"
    return {**agent, "transcript_path": binding["path"] if binding and is_current else None}


def whoami(argv: list[str], name: str | None) -> None:
    parser = Parser(
        "whoami",
        "Print the agent that commands act as: that of --name, else of the coding tool's session, else of HCOM_NAME.",
        ["hcom whoami", "hcom whoami --json"],
    )
    parser.flag("--json", help="print the agent as JSON")
    args = parser.read(argv)
    client, agent = agent_client(name)
    if args.json:
        print_json(_with_local_facts(client.find_agent(agent)))
    else:
        print(agent)
