import shlex
import shutil
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from hcom_cli import message_text
from hcom_cli.acting import client_for
from hcom_cli.arguments import Parser, count
from hcom_cli.client import Client
from hcom_cli.errors import CliError
from hcom_cli.output import print_json
from hcom_cli.sessions.local_server import ensure_server
from hcom_cli.shared.text.terminal import safe_line
from hcom_cli.tools.workers import WORKER_TOOLS
from hcom_cli.workers.record import WorkerRecord
from hcom_cli.workers.spawning import Order, Spawned, spawn
from hcom_cli.workers.starting import check_is_installed

_SOME_TOOL = next(iter(WORKER_TOOLS))


def main(argv: list[str], name: str | None) -> None:
    parser = Parser(
        "spawn",
        "Start workers: background agents, whose prompts are their mail. It returns once they are ready.\n"
        "The task is a request from you. This starts the local server if it is not running.",
        [
            f"hcom spawn {_SOME_TOOL} -- Find out why the build is slow",
            f"hcom spawn {_SOME_TOOL} -n 3 --tag job --worktree -- Port one module each",
            "hcom spawn --acp 'my-agent --acp' --as luna",
        ],
        usage="TOOL [options] [-- TASK]",
    )
    parser.add_argument("tool", nargs="?", metavar="TOOL", help=", ".join(WORKER_TOOLS))
    parser.add_argument("--acp", metavar="COMMAND", help="in place of TOOL, any agent of the Agent Client Protocol")
    parser.add_argument("--dir", metavar="PATH", default=".", help="the folder to work in; else this one")
    parser.add_argument("--bundle", metavar="ID", help="start with this handoff in its context")
    parser.add_argument("--take-over", metavar="NAME", help="stop this agent, and go on with its work and its mail")
    args, order = read_order(parser, argv)
    if args.take_over is not None and (args.bundle is not None or order.count > 1):
        parser.error("--take-over starts one worker, with a handoff that it makes itself")
    order = replace(order, bundle=args.bundle, takes_over=args.take_over)
    pattern = _pattern(parser, args)
    check_is_installed(pattern)
    ensure_server()
    client = client_for(name)
    show(client, spawn(client, pattern, order), args.json)


def read_order(parser: Parser, argv: list[str]) -> tuple[Namespace, Order]:
    """Adds the options that `spawn` and `fork` share, and reads them all."""
    parser.add_argument("-n", type=count, default=1, metavar="N", help="how many")
    parser.add_argument("--as", dest="wanted", metavar="NAME", help="else one is made up; several get NAME-1, NAME-2")
    parser.add_argument("--tag", help="a prefix for each name: job gives job-luna")
    parser.add_argument("--project", metavar="NAME", help="else HCOM_PROJECT, or the folder's git repository")
    parser.flag("--worktree", help="give each a git worktree and a branch of its own, at HEAD")
    parser.add_argument("--model", default="", help="one of the tool's models")
    parser.add_argument("--mode", default="", help="one of the tool's permission modes; else its default")
    parser.add_argument("--file", metavar="PATH", help="read the task from this file, or with - from stdin")
    parser.flag("--json", help="print the agents as JSON")
    end = argv.index("--") if "--" in argv else len(argv)
    args, task = parser.read(argv[:end]), message_text.from_words(argv[end + 1 :])
    if args.file is not None and task:
        parser.error("give the task after -- or with --file, not both")
    task = task if args.file is None else message_text.from_file(args.file)
    return args, Order(args.n, args.wanted, args.tag, args.worktree, task if task.strip() else "", args.project)


def _pattern(parser: Parser, args: Namespace) -> WorkerRecord:
    pattern = WorkerRecord(directory=str(Path(args.dir).expanduser().resolve()), model=args.model, mode=args.mode)
    if (args.tool is None) == (args.acp is None):
        parser.error(f"name one of {', '.join(WORKER_TOOLS)}, or give --acp in its place. The task goes after --")
    if args.acp is not None:
        pattern.command = _command(args.acp)
    elif args.tool in WORKER_TOOLS:
        pattern.tool = args.tool
    else:
        raise CliError(f"There is no tool {args.tool!r}.", f"Use {', '.join(WORKER_TOOLS)}, or --acp 'COMMAND'.")
    return pattern


def _command(typed: str) -> list[str]:
    try:
        program, *arguments = shlex.split(typed)
    except ValueError:
        raise CliError(f"--acp needs a command with its quotes closed, not {typed!r}.") from None
    # The worker runs in another folder, and may be resumed from another shell.
    found = shutil.which(Path(program).expanduser())
    return [str(Path(found).absolute()) if found else program, *arguments]


def show(client: Client, spawned: Spawned, as_json: bool, verb: str = "Started") -> None:
    if as_json:
        local = [{"worktree": one.worktree or None, "request_id": spawned.request_id} for one in spawned.workers]
        print_json([{**client.find_agent(one.name), **more} for one, more in zip(spawned.workers, local, strict=True)])
        return
    for worker in spawned.workers:
        branch = f", on the branch {worker.branch}" if worker.worktree else ""
        print(safe_line(f"{verb} {worker.name} ({worker.row.title}) in {worker.directory}{branch}."))
    if spawned.request_id:
        print(f"The task is request #{spawned.request_id}.")
