"""Getting a message's text from its one source."""

import base64
import binascii
import os
import sys
from pathlib import Path
from typing import BinaryIO

from hcom_cli.errors import CliError
from hcom_cli.shared.text.decoding import decode_text

# The server has the limit. Nothing longer than this can be within it, even as UTF-16, so we stop reading here.
_MOST_BYTES = 2 * 1024 * 1024 + 2


def from_words(words: list[str]) -> str:
    text = " ".join(words)
    return text if text.isascii() else decode_text(os.fsencode(text), "The text")


def from_stdin() -> str:
    if sys.stdin is None:
        raise CliError("There is no message: standard input is closed.")
    return _read(sys.stdin.buffer, "Standard input")


def from_file(path: str) -> str:
    if path == "-":
        return from_stdin()
    try:
        with Path(path).expanduser().open("rb") as file:
            return _read(file, path)
    except OSError as error:
        raise CliError(f"Cannot read {path}: {error.strerror}.") from None


def from_base64(encoded: str) -> str:
    """Takes it wrapped or not, padded or not, in either alphabet."""
    digits = "".join(encoded.split()).rstrip("=")
    try:
        data = base64.b64decode(digits + "=" * (-len(digits) % 4), altchars="-_", validate=True)
    except (binascii.Error, ValueError):
        raise CliError("The value of --base64 is not base64.") from None
    return _decode(data, "The value of --base64")


def _read(stream: BinaryIO, source: str) -> str:
    data = stream.read(_MOST_BYTES + 1)
    if len(data) > _MOST_BYTES:
        raise CliError(f"{source} is over a message's limit of 1 MiB.", "Put large files in a bundle.")
    return _decode(data, source)


def _decode(data: bytes, source: str) -> str:
    if not data:
        raise CliError(f"{source} is empty, so there is no message.")
    return decode_text(data, source)
