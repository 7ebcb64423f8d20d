"""`hcom resume` and `hcom fork`, which both start from an agent's session."""

import os
import shutil
import signal
import subprocess
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from hcom_cli import tools
from hcom_cli.acting import client_for
from hcom_cli.arguments import Parser
from hcom_cli.client import Client
from hcom_cli.commands import launch
from hcom_cli.commands.spawn import read_order, show
from hcom_cli.errors import CliError
from hcom_cli.output import tell
from hcom_cli.sessions import bindings, leaving
from hcom_cli.sessions.environment import agent_environment
from hcom_cli.sessions.local_server import ensure_server
from hcom_cli.sessions.stays import server_of, stay_of
from hcom_cli.shared.wire.agents import AgentJSON
from hcom_cli.tools.workers import WORKER_TOOLS
from hcom_cli.workers import spawning
from hcom_cli.workers.ending import end_worker, running_workers
from hcom_cli.workers.record import WorkerRecord, load


def resume(argv: list[str], name: str | None) -> int:
    parser = Parser(
        "resume",
        "Bring an agent back in its folder, with its history and mail: a worker as a worker, another in this terminal.",
        ["hcom resume luna", "hcom r luna --terminal"],
    )
    parser.add_argument("agent", metavar="NAME")
    parser.flag("--terminal", help="open a worker's session in the tool's own screen; that ends the worker")
    parser.flag("--json", help="print a worker as JSON")
    args = parser.read(argv)
    client, agent, worker = _find(args.agent, name)
    leaving.end_dead_sessions()
    is_working = worker is not None and any(one.run == worker.run for one in running_workers())
    agent = client.find_agent(agent["name"])
    if agent["status"] not in ("stopped", "inactive") and not (is_working and args.terminal):
        raise CliError(f"{agent['name']} is running.", f"Send it mail, or first run `hcom kill {agent['name']}`.")
    if worker and not args.terminal:
        if agent["status"] == "stopped":
            end_worker(worker, "stopped")
        show(client, spawning.Spawned([spawning.resume(client, worker.reloaded())]), args.json, "Resumed")
        return 0
    command = _terminal_command(agent, worker)
    if worker and is_working:
        client.kill(worker.name, "moved to a terminal")
        end_worker(worker, "moved to a terminal")
    os.chdir(worker.directory if worker else agent["directory"] or ".")
    return _open_in_terminal(client, agent, command)


def fork(argv: list[str], name: str | None) -> None:
    parser = Parser(
        "fork",
        "Make a new worker from an agent, which goes on as it is.\n"
        "It has the same history: by the tool's own fork where there is one, else from a handoff.",
        ["hcom fork luna -- Try the other approach", "hcom f luna -n 2 --worktree"],
        usage="NAME [options] [-- TASK]",
    )
    parser.add_argument("agent", metavar="NAME")
    args, order = read_order(parser, argv)
    client, agent, worker = _find(args.agent, name)
    if not worker and agent["tool"] not in WORKER_TOOLS:
        hint = f"`hcom handoff --for {agent['name']}` bundles its work for `hcom spawn TOOL --bundle ID`."
        raise CliError(f"{agent['name']} does not run in a tool that hcom can start.", hint)
    source = worker or WorkerRecord(tool=agent["tool"], directory=agent["directory"] or str(Path.cwd()))
    pattern = WorkerRecord(tool=source.tool, command=source.command, directory=source.directory)
    pattern = replace(pattern, model=args.model or source.model, mode=args.mode or source.mode)
    if worker and not worker.has_history:
        pattern.fork_of, pattern.briefing = worker.fork_of, worker.briefing
    else:
        pattern.fork_of = _session_of(agent)
    has_past = not worker or worker.has_history or worker.fork_of
    show(client, spawning.spawn(client, pattern, order, copy_of=agent["name"] if has_past else ""), args.json)


def _find(typed: str, name: str | None) -> tuple[Client, AgentJSON, WorkerRecord | None]:
    """The agent, and its record if its latest session is a worker's."""
    ensure_server()
    client = client_for(name)
    agent = client.find_agent(typed)
    if agent["device"] != client.status()["device"]:
        raise CliError(f"{agent['address']} is on another machine, with its session and folder.", "Run this there.")
    worker = load(agent["name"])
    is_its_own = worker and server_of(worker.stay) == server_of(stay_of(agent))
    worker = (
        worker if worker and is_its_own and (agent["is_worker"] or worker.session_id == agent["session_id"]) else None
    )
    folder = worker.directory if worker else agent["directory"]
    if folder and not Path(folder).is_dir():
        raise CliError(f"{agent['name']} worked in {folder}, which is gone.")
    return client, agent, worker


def _session_of(agent: AgentJSON) -> str:
    """Empty if no tool ever told one."""
    session_id = agent["session_id"] or ""
    return "" if session_id.startswith(("launch-", "-")) else session_id


def _terminal_command(agent: AgentJSON, worker: WorkerRecord | None) -> list[str]:
    row = WORKER_TOOLS.get(agent["tool"])
    if worker and not row:
        raise CliError(f"hcom does not know how to open a session of {worker.row.title} in a terminal.")
    session_id = (worker.session_id if worker.has_history else "") if worker else _session_of(agent)
    if not (row and session_id):
        hint = f"`hcom TOOL --as {agent['name']}` or `hcom start --as {agent['name']}` brings it back with its mail."
        raise CliError(f"{agent['name']} has no session that a tool could open.", hint)
    if not shutil.which(row.terminal[0]):
        raise CliError(f"{row.title} is not installed: there is no `{row.terminal[0]}` on the PATH.")
    if not os.isatty(0):
        raise CliError(f"This opens {row.title} in a terminal, and there is none here.", "`hcom fork` makes a worker.")
    return [*row.terminal, session_id]


def _open_in_terminal(client: Client, agent: AgentJSON, command: list[str]) -> int:
    name, tool, session_id = agent["name"], agent["tool"], command[-1]
    if tool in tools.NAMES:
        # The launcher gives a bound session its name back, and uploads none of its past a second time.
        bindings.bind(session_id, name, stay_of(agent))
        return launch.main(tool, command[1:])
    client.start(name, tool=tool, session_id=session_id)
    client.report_status("active", context="terminal", wakeable=False)
    tell(f"This tool has no hooks, so {name} gets its mail only by running `hcom listen`.")
    # Ctrl-C is the tool's. A handler, unlike SIG_IGN, is not inherited.
    signal.signal(signal.SIGINT, lambda *_: None)
    try:
        return subprocess.run(command, env=agent_environment(name)).returncode
    finally:
        with suppress(CliError):
            client.stop(name, "session ended")
