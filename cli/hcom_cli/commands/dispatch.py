"""Which command of the table some words mean: those of our own command line, or of an agent's shell command."""

import re
from contextlib import suppress
from importlib import import_module

from hcom_cli.commands.table import ALIASES, COMMANDS, Group, Verbatim, subcommands
from hcom_cli.shared.errors import CliError

# `hcom` where a shell would run it, and the words up to the end of that command.
_HCOM_IN_SHELL = r"(?m)(?:^|[;&|(`])[ \t]*(?:\w+=\S*[ \t]+)*(?:[^\s;&|(`]*/)?hcom[ \t]+((?:\\\n|[^;&|()`\n])*)"


def run(argv: list[str]) -> int:
    name, argv = _take_name(argv)
    if argv[:1] == ["help"]:
        argv = [*argv[1:], "--help"]
    key, arguments = _find(argv)
    command = COMMANDS[key]
    if isinstance(command, Group):
        from hcom_cli.commands.help import explain_group

        print(explain_group(key, command, arguments))
        return 0
    module, _, function_name = f"hcom_cli.commands.{command.function}".partition(":")
    function = getattr(import_module(module), function_name)
    status = function(*command.leading, arguments) if isinstance(command, Verbatim) else function(arguments, name)
    return status or 0


def commands_in(shell_command: str) -> set[str]:
    """The table's keys for the hcom commands that a shell command runs."""
    keys = set()
    for arguments in re.findall(_HCOM_IN_SHELL, shell_command) if "hcom" in shell_command else ():
        words = [word.strip("'\"") for word in arguments.replace("\\\n", " ").split()]
        # A --name that has no value here may get one from the shell, as in `--name $(...)`.
        with suppress(CliError):
            words = _take_name(words)[1]
        keys.add(_find(words)[0])
    return keys


def acts_as_agent(shell_command: str) -> bool:
    return any(COMMANDS[key].acts for key in commands_in(shell_command))


def _take_name(argv: list[str]) -> tuple[str | None, list[str]]:
    """--name may stand anywhere before `--`, even before the command."""
    name, rest, words = None, list[str](), iter(argv)
    for word in words:
        if word == "--" or (not rest and isinstance(COMMANDS.get(word), Verbatim)):
            return name, [*rest, word, *words]
        if word == "--name" or word.startswith("--name="):
            name = (word.partition("=")[2] if "=" in word else next(words, "")).strip()
            if not name or name.startswith("-"):
                raise CliError("--name needs an agent's name.")
        else:
            rest.append(word)
    return name, rest


def _find(argv: list[str], key: str = "") -> tuple[str, list[str]]:
    """The key of the deepest command that the words name, and its arguments. --json may come before a subcommand."""
    word = next((word for word in argv if word != "--json"), "")
    if word in subcommands(key) or (not key and word in ALIASES):
        at = argv.index(word)
        return _find(argv[:at] + argv[at + 1 :], f"{key} {word}" if key else ALIASES.get(word, word))
    if isinstance(group := COMMANDS[key], Group):
        for pattern, subcommand in group.implied.items():
            if re.fullmatch(pattern, word):
                return f"{key} {subcommand}", argv
    return key, argv
