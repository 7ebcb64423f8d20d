"""The argument parser that every command uses."""

import argparse
import math
import re
import time
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NoReturn

from hcom_cli.commands.help import help_footer
from hcom_cli.errors import CliError

_UNIT_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}


class Parser(argparse.ArgumentParser):
    """A usage error is a `CliError`, so it exits with 1 like every other."""

    def __init__(self, command: str, description: str, examples: Sequence[str] = (), usage: str | None = None) -> None:
        name_note = "\n\n--name NAME, anywhere before --, acts as that agent."
        super().__init__(
            prog=f"hcom {command}",
            usage=usage and f"hcom {command} {usage}",
            description=description,
            epilog=help_footer(command, examples) + name_note,
            formatter_class=lambda prog: argparse.RawDescriptionHelpFormatter(prog, width=100, max_help_position=28),
            allow_abbrev=False,
        )

    def error(self, message: str) -> NoReturn:
        raise CliError(f"{message[0].upper()}{message[1:].rstrip('.')}.", f"See `{self.prog} --help`.")

    def flag(self, *names: str, help: str) -> None:
        self.add_argument(*names, action="store_true", help=help)

    def read(self, argv: Sequence[str]) -> argparse.Namespace:
        """Takes words and flags in any order, and a flag's value even if it starts with a dash."""
        options, joined = self._option_string_actions, list[str]()
        for word in argv:
            previous = options.get(joined[-1]) if joined else None
            if previous and previous.nargs is None and word.startswith("-") and word not in (*options, "--"):
                joined[-1] += f"={word}"
            else:
                joined.append(word)
        return self.parse_intermixed_args(joined)


def seconds(typed: str) -> float:
    try:
        value = float(typed)
    except ValueError:
        value = -1
    if value < 0 or not math.isfinite(value):
        raise argparse.ArgumentTypeError(f"{typed!r} is not a number of seconds")
    return value


def count(typed: str) -> int:
    if not typed.strip().isdecimal() or not 1 <= int(typed[:20]) < 10**18:
        raise argparse.ArgumentTypeError(f"{typed!r} is not a whole number above 0")
    return int(typed)


def event_id(typed: str) -> int:
    return count(typed.removeprefix("#"))


def id_or_time(typed: str) -> int | str:
    """An event's id, or an ISO 8601 time. An age, such as 7d, is the time that long ago."""
    typed = typed.strip()
    if typed.removeprefix("#").isdecimal():
        return int(typed.removeprefix("#"))
    if age := re.fullmatch(r"(\d+(?:\.\d+)?) ?([smhdw])", typed.lower()):
        return datetime.fromtimestamp(max(0, time.time() - float(age[1]) * _UNIT_SECONDS[age[2]]), UTC).isoformat()
    try:
        return datetime.fromisoformat(typed).isoformat()
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"{typed[:40]!r} is not an event's id, an ISO time such as 2026-03-01T09:00Z, or an age such as 2h or 7d"
        ) from None
