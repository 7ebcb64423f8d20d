"""The help that comes from the table of commands."""

from collections.abc import Sequence

from hcom_cli.commands.table import Group, subcommands
from hcom_cli.errors import CliError
from hcom_cli.shared import __version__


def explain_group(key: str, group: Group, arguments: list[str]) -> str:
    """What to print when the arguments name none of the group's subcommands."""
    program = f"hcom {key}".rstrip()
    word = next((word for word in arguments if word != "--json"), "--help")
    if word == "--version" and not key:
        return f"hcom {__version__}"
    if word in ("--help", "-h", "help"):
        return f"usage: {program} COMMAND ...\n\n{group.description}\n\n{help_footer(key, group.examples)}"
    if not key and (word.isdecimal() or word == "--headless"):
        from hcom_cli.tools.workers import WORKER_TOOLS

        tool = next((one for one in arguments if one in WORKER_TOOLS), "TOOL")
        number = f" -n {word}" if word.isdecimal() else ""
        raise CliError("hcom starts background agents as workers.", f"Use `hcom spawn {tool}{number} -- TASK`.")
    from difflib import get_close_matches

    near = get_close_matches(word, subcommands(key), n=1)
    raise CliError(
        f"`{program}` has no command {word!r}.", f"Did you mean {near[0]}?" if near else f"See `{program} --help`."
    )


def help_footer(key: str, examples: Sequence[str]) -> str:
    """A command's subcommands, if it has any, and its examples."""
    sections = []
    if below := subcommands(key):
        title = f"commands (`{f'hcom {key}'.rstrip()} COMMAND --help` says more):"
        sections.append([title, *(f"{word:<12}{command.summary}" for word, command in below.items())])
    if examples:
        sections.append(["examples:", *examples])
    return "\n\n".join("\n  ".join(lines) for lines in sections)
