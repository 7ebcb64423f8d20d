"""Reading a file that the user names on the command line, where `-` is standard input."""

import sys
from contextlib import nullcontext
from pathlib import Path

from hcom_cli.errors import CliError
from hcom_cli.shared.limits import MIB


def input_name(path: str) -> str:
    """What an error calls it."""
    return "Standard input" if path == "-" else path


def read_input(path: str, most_bytes: int, *, limit: str = "", hint: str = "") -> bytes:
    """Stops at a size that the server would refuse anyway. `limit` names the limit, where that is not `most_bytes`."""
    if path == "-" and sys.stdin is None:
        raise CliError("There is nothing to read: standard input is closed.")
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else Path(path).expanduser().open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise CliError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > most_bytes:
        raise CliError(f"{input_name(path)} is over {limit or f'the limit of {most_bytes // MIB} MiB'}.", hint)
    return data
