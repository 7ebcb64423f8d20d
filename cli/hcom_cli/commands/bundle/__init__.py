"""`hcom bundle`. It imports only the module of the subcommand that is run."""

import re
from importlib import import_module

from hcom_cli.errors import CliError

_SUBCOMMANDS = {
    "list": ("show:list_bundles", "recent bundles (the default)"),
    "show": ("show:show", "a bundle's title, description and size; `hcom bundle ID` is the same"),
    "cat": ("show:cat", "all that it holds, and what has changed since"),
    "chain": ("show:chain", "its ancestors"),
    "prepare": ("create:prepare", "recent context, and a command that bundles it"),
    "create": ("create:create", "make one, and print its id"),
    "file": ("copies:file", "print a saved copy"),
    "diff": ("copies:diff", "its saved copies against the working tree, or against another bundle's"),
    "restore": ("copies:restore", "write its saved copies into a folder"),
    "export": ("copies:export", "write it and its ancestors to one file"),
    "import": ("copies:import_", "read such a file into this server"),
}
_ID = re.compile(r"bundle:.*|#?[0-9a-f]+", re.IGNORECASE)
_HELP = """\
usage: hcom bundle [COMMAND] ...

A bundle freezes files, events and transcript exchanges, so that another agent can take the work over.

commands:
{}

examples:
  hcom bundle create 'Auth fix' --description 'Needs a review' --files auth.py --transcript 15-20:full
  hcom bundle cat bundle:a1b2c3d4 --budget 4000

`hcom bundle COMMAND --help` says more."""


def main(argv: list[str], name: str | None) -> None:
    if argv[:1] in (["--help"], ["-h"], ["help"]):
        print(_HELP.format("\n".join(f"  {command:<10}{summary}" for command, (_, summary) in _SUBCOMMANDS.items())))
        return
    command, arguments = _split(argv)
    module, _, function = _SUBCOMMANDS[command][0].partition(":")
    getattr(import_module(f"{__name__}.{module}"), function)(arguments, name)


def _split(argv: list[str]) -> tuple[str, list[str]]:
    first = next((word for word in argv if word != "--json"), "--json")
    if first in _SUBCOMMANDS:
        return first, argv[: argv.index(first)] + argv[argv.index(first) + 1 :]
    if first.startswith("-"):
        return "list", argv
    if _ID.fullmatch(first):
        return "show", argv
    near = import_module("difflib").get_close_matches(first, _SUBCOMMANDS, n=1)
    hint = f"Did you mean {near[0]}?" if near else "See `hcom bundle --help`."
    raise CliError(f"{first!r} is neither a bundle command nor a bundle's id.", hint)
