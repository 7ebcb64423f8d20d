"""The `hcom` command. It imports only the module of the command that is run."""

import gc
import os
import sys
from importlib import import_module

from hcom_cli import __version__
from hcom_cli.errors import CliError

# Each command's function under hcom_cli.commands, and its line in the help.
COMMANDS = {
    "send": ("send:main", "send a message, with or without a bundle"),
    "listen": ("listen:listen", "wait for mail, and show it"),
    "inbox": ("listen:inbox", "look at unread mail, leaving it unread"),
    "requests": ("answers:requests", "the answers that you owe and wait for"),
    "receipts": ("answers:receipts", "a message, and each recipient's state"),
    "retract": ("answers:retract", "withdraw a message of yours"),
    "bundle": ("bundle:main", "make and read handoffs"),
    "handoff": ("handoff:main", "bundle your latest work and send it as a request"),
    "start": ("agents:start", "become an agent"),
    "stop": ("agents:stop", "stop agents; their mail is kept"),
    "list": ("agents:list_agents", "who is here"),
    "whoami": ("agents:whoami", "which agent this command acts as"),
    "events": ("events:main", "read, follow or subscribe to the log"),
    "transcript": ("transcript:main", "read an agent's exchanges"),
    "search": ("search:main", "search messages, bundles and transcripts"),
    "hooks": ("hooks:main", "install or remove the coding tools' hooks"),
    "mcp": ("mcp:main", "serve MCP on stdin and stdout"),
    "open": ("open:main", "log in to the browser pages"),
    "status": ("server:status", "the server and this device"),
    "token": ("server:token", "print this device's token"),
    "tokens": ("tokens:main", "make, list and revoke narrow tokens"),
    "connect": ("connect:main", "enrol this machine with a team's server"),
}
LAUNCHERS = ("claude", "codex", "gemini")


def _help() -> str:
    lines = [f"  {command:<12}{summary}" for command, (_, summary) in COMMANDS.items()]
    return "\n".join(
        [
            "usage: hcom COMMAND [--name NAME] ...\n\nMessages and handoffs between coding agents.\n\ncommands:",
            *lines,
            f"  {', '.join(LAUNCHERS)}\n              run that tool as an agent",
            "\nexamples:\n  hcom start --as luna\n  hcom send @nova --name luna -- Hello\n  hcom listen --name nova",
            "\n`hcom COMMAND --help` says more.",
        ]
    )


def _take_name(argv: list[str], stop_at: tuple[str, ...]) -> tuple[str | None, list[str]]:
    """--name may stand anywhere before `--`, even before the command."""
    name, rest, words = None, list[str](), iter(argv)
    for word in words:
        if word == "--" or (not rest and word in stop_at):
            return name, [*rest, word, *words]
        if word == "--name" or word.startswith("--name="):
            name = (word.partition("=")[2] if "=" in word else next(words, "")).strip()
            if not name or name.startswith("-"):
                raise CliError("--name needs an agent's name.")
        else:
            rest.append(word)
    return name, rest


def _run(argv: list[str]) -> int:
    name, argv = _take_name(argv, stop_at=("hook", *LAUNCHERS))
    if argv[:1] == ["help"] and len(argv) > 1:
        argv = [*argv[1:], "--help"]
    command, arguments = (argv[0], argv[1:]) if argv else ("--help", [])
    if command in ("--help", "-h", "help", "--version"):
        print(f"hcom {__version__}" if command == "--version" else _help())
        return 0
    if command == "hook":
        return int(import_module("hcom_cli.commands.hook").main(arguments))
    if command in LAUNCHERS:
        return int(import_module("hcom_cli.commands.launch").main(command, arguments))
    if command not in COMMANDS:
        near = import_module("difflib").get_close_matches(command, COMMANDS, n=1)
        raise CliError(
            f"There is no command {command!r}.", f"Did you mean {near[0]}?" if near else "See `hcom --help`."
        )
    module, _, function = COMMANDS[command][0].partition(":")
    return getattr(import_module(f"hcom_cli.commands.{module}"), function)(arguments, name) or 0


def _run_and_report(argv: list[str]) -> int:
    try:
        try:
            return _run(argv)
        finally:
            if sys.stdout:
                sys.stdout.flush()
    except BrokenPipeError:
        return 0
    except SystemExit as end:
        return int(bool(end.code))
    except KeyboardInterrupt:
        return 1
    except (CliError, OSError) as error:
        failure = str(error)
    except Exception as error:
        if os.environ.get("HCOM_DEBUG"):
            raise
        failure = f"hcom failed with {error!r}. HCOM_DEBUG=1 shows where."
    import_module("hcom_cli.output").tell(f"Error: {failure}")
    return 1


def main() -> None:
    # Collecting during the imports, and taking them apart at exit, would each cost more than the command's own work.
    gc.set_threshold(100_000)
    for stream in filter(None, (sys.stdout, sys.stderr)):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    status = _run_and_report(sys.argv[1:])
    if sys.stderr:
        sys.stderr.flush()
    os._exit(status)
