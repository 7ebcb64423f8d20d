"""`hcom TOOL`: joins the bus, and then becomes the tool."""

from __future__ import annotations

import os
import shutil
import signal
import sys
from argparse import Namespace
from itertools import islice, takewhile
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from hcom_cli import tools
from hcom_cli.arguments import Parser
from hcom_cli.bundles.api import Bundles
from hcom_cli.client import JSON, Client
from hcom_cli.errors import CliError
from hcom_cli.hooks import install
from hcom_cli.hooks.primer import HANDOFF_PROMPT
from hcom_cli.mcp_server.sdk import check_mcp_is_installed
from hcom_cli.output import tell
from hcom_cli.projects import PROJECT_VARIABLE, project_fields
from hcom_cli.sessions import bus, leaving
from hcom_cli.sessions.bindings import LAUNCH_VARIABLE
from hcom_cli.sessions.briefing import Briefing, briefing_from, folder_of
from hcom_cli.sessions.environment import agent_environment
from hcom_cli.sessions.local_server import ensure_server
from hcom_cli.sessions.naming import earlier_name
from hcom_cli.sessions.record import LAUNCHING, SessionRecord, locked
from hcom_cli.sessions.stays import server_id, stay_of
from hcom_cli.tools.adapter import Adapter

if TYPE_CHECKING:
    from hcom_cli.shared.wire.agents import AgentJSON

OUR_OPTIONS = ("--as", "--tag", "--project", "--bundle", "--take-over")
OUR_FLAGS = ("--take-over-last", "-h", "--help")


def main(tool_name: str, argv: list[str]) -> int:
    tool = tools.adapter_for(tool_name)
    args, theirs = _read(tool, argv)
    if "--headless" in takewhile("--".__ne__, theirs):
        raise CliError("hcom runs background agents as workers.", f"Use `hcom spawn {tool.name} -- TASK`.")
    if not (program := shutil.which(tool.name)):
        raise CliError(f"{tool.title} is not installed: there is no `{tool.name}` on the PATH.")
    if not tool.starts_session(theirs):
        if args.takes_over:
            raise CliError(f"These arguments open no session of {tool.title}, so nothing could take the work over.")
        tell(f"This opens no session of {tool.title}, so it runs as no agent.")
        _become(program, [tool.name, *theirs], dict(os.environ))
    if tool.launches_with_mcp:
        check_mcp_is_installed(tool.name)
    arguments = tool.launch_arguments(theirs, has_handoff=args.bundle is not None or args.takes_over)
    ensure_server()
    if args.project:
        # The session's hooks, and the workers that it spawns, go by this.
        os.environ[PROJECT_VARIABLE] = args.project
    client = Client()
    briefing = None if args.bundle is None else briefing_from(Bundles(client), args.bundle)
    if install.install(tool):
        tell(f"Added hcom's hooks to {tool.settings_path()}. `hcom hooks remove {tool.name}` takes them out.")
    hooks_off = tool.why_hooks_are_off(theirs)
    if hooks_off:
        tell(f"Warning: hooks are off, so no mail or handoff will arrive by itself. {hooks_off}")
    elif tool.awaits_trust():
        tell(tool.trust_notice)
    for notice in tool.launch_notices(arguments):
        tell(notice)
    record = _new_record(tool)
    if args.takes_over:
        briefing = _take_over(client, record, args)
    else:
        _join(client, record, args, tool.resumed_session(theirs))
    record.has_mcp, record.hooks_are_off = tool.has_mcp(arguments), bool(hooks_off)
    if hooks_off:
        record.set_status("blocked", LAUNCHING, f"hooks are off: {hooks_off}")
    if briefing:
        arguments = [*_brief(record, briefing), *arguments]
    with locked(record.name):
        bus.report(record)
        record.ensure_watcher()
        record.save()
    name = "the agent of the session that it resumes" if record.is_nameless else f"@{record.name}"
    tell(f"{tool.title} is starting as {name}.")
    environment = agent_environment(None if record.is_nameless else record.name)
    _become(program, [tool.name, *arguments], environment | {LAUNCH_VARIABLE: record.launch_id})


def _become(program: str, arguments: list[str], environment: dict[str, str]) -> NoReturn:
    sys.stderr.flush()
    # Python ignores these, and the tool and all its commands would inherit that.
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored, signal.SIG_DFL)
    try:
        os.execve(program, arguments, environment)
    except OSError as error:
        raise CliError(f"Cannot run {program}: {error.strerror}.") from None


def _read(tool: Adapter, argv: list[str]) -> tuple[Namespace, list[str]]:
    parser = Parser(
        tool.name,
        f"Run {tool.title} in this terminal as an agent. "
        "Other arguments go to it, as does all after a leading --.\n"
        "This starts the local server if it is not running, and adds hcom's hooks to the tool's settings.",
        [
            f"hcom {tool.name} --as luna",
            f"hcom {tool.name} --tag api --bundle bundle:a1b2c3d4",
            f"hcom {tool.name} --take-over luna",
            f"hcom {tool.name} -- --help",
        ],
        usage="[--as NAME] [--tag TAG] [--project NAME] [--bundle ID | --take-over NAME] [its own arguments]",
    )
    parser.add_argument("--as", dest="wanted", metavar="NAME", help="letters, digits, - and _; else one is made up")
    parser.add_argument("--tag", help="a prefix for the name: api gives api-luna")
    parser.add_argument("--project", metavar="NAME", help="else HCOM_PROJECT, or this folder's git repository")
    handoff = parser.add_mutually_exclusive_group()
    handoff.add_argument("--bundle", metavar="ID", help="start with this handoff in its context")
    handoff.add_argument("--take-over", metavar="NAME", help="stop this agent, and go on with its work and its mail")
    handoff.add_argument("--take-over-last", action="store_true", help="the same for this checkout's newest session")
    ours, theirs, words = list[str](), list[str](), iter(argv)
    for word in words:
        if word == "--":
            theirs += [word, *words] if theirs else words
        elif word in OUR_OPTIONS:
            ours += [word, *islice(words, 1)]
        elif word.partition("=")[0] in OUR_OPTIONS or word in OUR_FLAGS:
            ours.append(word)
        else:
            theirs.append(word)
    args = parser.parse_args(ours)
    args.takes_over = args.take_over is not None or args.take_over_last
    return args, theirs


def _new_record(tool: Adapter) -> SessionRecord:
    directory = os.fsencode(Path.cwd()).decode(errors="replace")
    # Any id will do until the tool tells its own: it makes the server refuse a name that another session is using.
    placeholder = f"launch-{os.urandom(8).hex()}"
    record = SessionRecord(placeholder, tool.name, pid=os.getpid(), launched=True, directory=directory)
    record.set_status("active", LAUNCHING, "starting")
    return record


def _join(client: Client, record: SessionRecord, args: Namespace, resumed: str | None) -> None:
    """A resumed session is its old agent from the start. If the tool is yet to choose it, nobody joins until then."""
    leaving.end_dead_sessions()
    record.name_is_made_up = args.wanted is None and args.tag is None
    wanted = args.wanted
    if record.name_is_made_up and resumed:
        wanted = earlier_name(resumed, server_id(client))
        record.shares_past = wanted is None
    if record.name_is_made_up and resumed == "":
        record.stay, record.is_nameless = f"{server_id(client)}.", True
        record.launch_id = f"{record.name}:{record.name}"
    else:
        _adopt(record, client.start(wanted, **_start_fields(record, args)))


def _take_over(client: Client, record: SessionRecord, args: Namespace) -> Briefing:
    from hcom_cli.bundles.take_over import prepare_take_over

    taken = prepare_take_over(client, args.take_over).carry_out(args.wanted, **_start_fields(record, args))
    _adopt(record, taken.agent)
    return taken.briefing


def _start_fields(record: SessionRecord, args: Namespace) -> JSON:
    fields = {"tag": args.tag, "tool": record.tool, "directory": record.directory, "session_id": record.name}
    return fields | project_fields(Path.cwd())


def _adopt(record: SessionRecord, agent: AgentJSON) -> None:
    record.launch_id = f"{record.name}:{agent['name']}"
    record.name, record.tag, record.stay = agent["name"], agent["tag"] or "", stay_of(agent)
    leaving.leave_earlier_stay(record.name, record.stay)


def _brief(record: SessionRecord, briefing: Briefing) -> list[str]:
    """Returns any arguments that the tool needs for it. The text is in none of them, where `ps` would show it."""
    tell(briefing.notice)
    arguments = record.adapter.briefing_arguments(briefing.text, folder_of(record.launch_id))
    record.briefing, record.briefing_notice = "" if arguments else briefing.text, briefing.notice
    # Other launches have this prompt among their arguments.
    record.opening = HANDOFF_PROMPT if record.adapter.woken_by == "hook" or record.is_nameless else ""
    return arguments
