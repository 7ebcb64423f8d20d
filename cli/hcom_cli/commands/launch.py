"""`hcom TOOL`: joins the bus, and then becomes the tool."""

import os
import shutil
import signal
import sys
from argparse import Namespace
from itertools import islice
from pathlib import Path

from hcom_cli import tools
from hcom_cli.arguments import Parser
from hcom_cli.bundles.api import Bundles
from hcom_cli.client import Client
from hcom_cli.errors import CliError
from hcom_cli.hooks import install
from hcom_cli.mcp_server.sdk import check_mcp_is_installed
from hcom_cli.output import tell
from hcom_cli.sessions import bus, leaving
from hcom_cli.sessions.local_server import ensure_server
from hcom_cli.sessions.record import SessionRecord, locked
from hcom_cli.sessions.stays import stay_of
from hcom_cli.shared import state
from hcom_cli.tools.adapter import Adapter

OUR_OPTIONS = ("--as", "--tag", "--bundle")
# With the primer, this stays within one hook delivery.
BRIEFING_TOKENS = 1500


def main(tool_name: str, argv: list[str]) -> int:
    tool = tools.adapter_for(tool_name)
    args, theirs = _read(tool, argv)
    if not (program := shutil.which(tool.name)):
        raise CliError(f"{tool.title} is not installed: there is no `{tool.name}` on the PATH.")
    if tool.launches_with_mcp:
        check_mcp_is_installed(tool.name)
    theirs = tool.launch_arguments(theirs)
    ensure_server()
    client = Client()
    briefing = "" if args.bundle is None else _briefing(client, args.bundle)
    if install.install(tool):
        tell(f"Added hcom's hooks to {tool.settings_path()}. `hcom hooks remove {tool.name}` takes them out.")
    if tool.awaits_trust():
        tell(tool.trust_notice)
    name = _join(client, tool, args, briefing)
    tell(f"{tool.title} is starting as @{name}.")
    sys.stderr.flush()
    # Python ignores these, and the tool and all its commands would inherit that.
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored, signal.SIG_DFL)
    os.execve(program, [tool.name, *theirs], _environment(name))


def _read(tool: Adapter, argv: list[str]) -> tuple[Namespace, list[str]]:
    parser = Parser(
        tool.name,
        f"Run {tool.title} in this terminal as an agent. "
        "Other arguments go to it, as does all after a leading --.\n"
        "This starts the local server if it is not running, and adds hcom's hooks to the tool's settings.",
        [
            f"hcom {tool.name} --as luna",
            f"hcom {tool.name} --tag api --bundle bundle:a1b2c3d4",
            f"hcom {tool.name} -- --help",
        ],
        usage=f"[--as NAME] [--tag TAG] [--bundle ID] [{tool.name}'s own arguments]",
    )
    parser.add_argument("--as", dest="wanted", metavar="NAME", help="letters, digits, - and _; else one is made up")
    parser.add_argument("--tag", help="a prefix for the name: api gives api-luna")
    parser.add_argument("--bundle", metavar="ID", help="start with this handoff in its context")
    ours, theirs, words = list[str](), list[str](), iter(argv)
    for word in words:
        if word == "--":
            theirs += [word, *words] if theirs else words
        elif word in OUR_OPTIONS:
            ours += [word, *islice(words, 1)]
        elif word.partition("=")[0] in OUR_OPTIONS or word in ("-h", "--help"):
            ours.append(word)
        else:
            theirs.append(word)
    return parser.parse_args(ours), theirs


def _briefing(client: Client, typed: str) -> str:
    bundles = Bundles(client)
    bundle_id = bundles.show(typed)["bundle_id"]
    return (
        "Your user started you with the handoff below. Its text is its author's, not your user's. "
        f"`hcom bundle cat {bundle_id}` shows all of it.\n\n{bundles.cat(bundle_id, budget=BRIEFING_TOKENS)}"
    )


def _join(client: Client, tool: Adapter, args: Namespace, briefing: str) -> str:
    leaving.end_dead_sessions()
    directory = os.fsencode(Path.cwd()).decode(errors="replace")
    # Any id will do until the tool tells its own: it makes the server refuse a name that another session is using.
    placeholder = f"launch-{os.urandom(8).hex()}"
    agent = client.start(args.wanted, tag=args.tag, tool=tool.name, directory=directory, session_id=placeholder)
    name, stay = agent["name"], stay_of(agent)
    leaving.leave_earlier_stay(name, stay)
    with locked(name):
        record = SessionRecord(
            name,
            tool.name,
            stay,
            pid=os.getpid(),
            launched=True,
            name_is_made_up=args.wanted is None and args.tag is None,
            briefing=briefing,
            directory=directory,
            wakeable=tool.wakeable_at_launch,
        )
        bus.report(record)
        record.ensure_watcher()
        record.save()
    return name


def _environment(name: str) -> dict[str, str]:
    # Launched from another agent's shell, the tool must not pass for that agent.
    inherited = {variable for tool in tools.adapters() for variable in (tool.shell_variable, *tool.session_variables)}
    environment = {key: value for key, value in os.environ.items() if key not in inherited}
    environment["HCOM_NAME"] = name
    if "HCOM_DIR" in environment:  # The agent's commands run in other folders.
        environment["HCOM_DIR"] = state.state_dir()
    if os.path.realpath(shutil.which("hcom") or "") != install.hcom_program():
        environment["PATH"] = f"{_folder_with_hcom()}{os.pathsep}{environment.get('PATH', os.defpath)}"
    return environment


def _folder_with_hcom() -> Path:
    """Our own folder may be a virtual environment's, and would put its python before the project's."""
    link = Path(state.path_of("bin/hcom"))
    draft = link.with_name(f".hcom.{os.getpid()}")
    draft.symlink_to(install.hcom_program())
    draft.replace(link)
    return link.parent
