import os
from argparse import Namespace
from pathlib import Path

from hcom_cli.acting import agent_client, client_for
from hcom_cli.arguments import Parser
from hcom_cli.client import JSON, Client, agent_path
from hcom_cli.errors import CliError
from hcom_cli.hooks.primer import primer
from hcom_cli.output import print_json, tell, tell_of_masking
from hcom_cli.sessions import bindings
from hcom_cli.shared.text.agents import agents_text
from hcom_cli.shared.text.terminal import safe_line
from hcom_cli.transcripts.upload import bind_transcript, bound_transcript, sync_transcript, sync_transcripts


def start(argv: list[str], name: str | None) -> None:
    parser = Parser(
        "start",
        "Become an agent. A stopped name comes back with its unread mail.\n"
        "Inside Claude Code or Codex, that session's later commands act as this agent.",
        ["hcom start", "hcom start --as luna --tag api", "hcom start --as luna --transcript session.jsonl"],
    )
    parser.add_argument("--as", dest="wanted", metavar="NAME", help="letters, digits, - and _; else one is made up")
    parser.add_argument("--tag", help="a prefix for the name: api gives api-luna")
    parser.add_argument("--parent", metavar="NAME", help="start as this agent's subagent")
    parser.add_argument("--transcript", metavar="PATH", help="a Claude Code, Codex or Gemini CLI session file")
    parser.flag("--json", help="print the agent as JSON")
    args = parser.read(argv)
    transcript = None if args.transcript is None else _transcript_at(args.transcript)
    # A subagent's shell has its parent's session id, which must go on meaning the parent.
    session_id = "" if args.parent else next(iter(bindings.current_sessions()), "")
    client = Client()
    agent = client.start(
        _name_to_start(args, name),
        tag=args.tag,
        parent=args.parent,
        tool=transcript[0] if transcript else "",
        directory=os.fsencode(Path.cwd()).decode(errors="replace"),
        session_id=session_id,
    )
    if session_id:
        bindings.bind(session_id, agent["name"])
    if transcript:
        bind_transcript(client, agent["name"], *transcript)
        tell_of_masking(sync_transcript(client, agent["name"]))
    if args.json:
        print_json(agent)
        return
    from hcom_cli.hooks.install import reach_this_session

    print(f"[hcom:{agent['name']}]\n{primer(agent['name'], hooked=reach_this_session())}")
    if not session_id:
        print(f"Pass --name {agent['name']} to each command, or set HCOM_NAME={agent['name']}.")
    if agent["unread_count"]:
        tell(f"{agent['unread_count']} unread: `hcom listen` shows them.")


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
        raise CliError(f"{typed} is not a session file of Claude Code, Codex or Gemini CLI (JSON lines in UTF-8).")
    return tool, str(path)


def stop(argv: list[str], name: str | None) -> None:
    parser = Parser(
        "stop",
        "Stop agents of this device, and their subagents. Their unread mail is kept.",
        ["hcom stop", "hcom stop luna nova", "hcom stop tag:api", "hcom stop all"],
    )
    parser.add_argument("agents", nargs="*", metavar="NAME", help="a name, tag:TAG or all; yourself if none")
    args = parser.read(argv)
    client = client_for(name)
    # All are looked up first, so that one mistyped name stops nobody.
    names = [found for typed in args.agents or [agent_client(name)[1]] for found in _agents_meant(client, typed)]
    for agent in dict.fromkeys(names):
        tell_of_masking(sync_transcripts(client, agent))
        client.stop(agent)
    print(f"Stopped: {', '.join(dict.fromkeys(names))}" if names else "No agent is running on this device.")


def _agents_meant(client: Client, typed: str) -> list[str]:
    if typed != "all" and not typed.startswith("tag:"):
        return [client.get(agent_path(typed))["address"]]
    tag = None if typed == "all" else typed.removeprefix("tag:")
    names = [agent["name"] for agent in client.agents(tag=tag, device=client.get("status/")["device"])]
    if tag is not None and not (tag and names):
        raise CliError(f"No agent of this device has the tag {tag!r}.")
    return names


def list_agents(argv: list[str], name: str | None) -> None:
    parser = Parser(
        "list",
        "List the agents: ▶ active, ◉ listening, ■ blocked, ○ inactive. +2 counts unread mail.",
        ["hcom list", "hcom list --names", "hcom list luna status", "hcom list self --json"],
    )
    parser.add_argument("agent", nargs="?", metavar="NAME", help="one agent, or self")
    parser.add_argument("field", nargs="?", metavar="FIELD", help="one key of its JSON")
    parser.flag("--stopped", help="list the stopped ones instead")
    parser.flag("--names", help="print names only")
    parser.flag("-v", "--verbose", help="add each agent's folder")
    parser.flag("--json", help="print JSON")
    args = parser.read(argv)
    if args.agent:
        client, wanted = agent_client(name) if args.agent == "self" else (client_for(name), args.agent)
        agents = [_with_local_facts(client.get(agent_path(wanted)))]
    else:
        client = client_for(name)
        agents = client.agents(status="stopped" if args.stopped else None)
    if args.field:
        if args.field not in agents[0]:
            parser.error(f"there is no field {args.field!r}. Use {', '.join(agents[0])}")
        print(safe_line(str("" if agents[0][args.field] is None else agents[0][args.field])))
    elif args.json:
        print_json(agents[0] if args.agent else list(map(_with_local_facts, agents)))
    elif args.names:
        print("".join(f"{agent['address']}\n" for agent in agents), end="")
    else:
        if not args.agent:
            print(f"Your name: {safe_line(client.agent or '(not participating)')}")
        print(agents_text(agents, verbose=args.verbose))


def _with_local_facts(agent: JSON) -> JSON:
    return {**agent, "transcript_path": bound_transcript(agent["name"]) if agent["address"] == agent["name"] else None}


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
        print_json(_with_local_facts(client.get(agent_path(agent))))
    else:
        print(agent)
