"""Getting a message's text from its one source."""

import base64
import binascii
import os

from hcom_cli.errors import CliError
from hcom_cli.input_files import input_name, read_input
from hcom_cli.shared.limits import MESSAGE_BYTES, MIB
from hcom_cli.shared.text.decoding import decode_text

# The server judges a message's size. A longer file is too large even as UTF-16 with its BOM, so reading stops here.
_MOST_BYTES = 2 * MESSAGE_BYTES + 2


def from_words(words: list[str]) -> str:
    text = " ".join(words)
    return text if text.isascii() else decode_text(os.fsencode(text), "The text")


def from_file(path: str) -> str:
    """`-` is standard input."""
    limit = f"a message's limit of {MESSAGE_BYTES // MIB} MiB"
    return _decode(read_input(path, _MOST_BYTES, limit=limit, hint="Put large files in a bundle."), input_name(path))


def from_base64(encoded: str) -> str:
    """Takes it wrapped or not, padded or not, in either alphabet."""
    digits = "".join(encoded.split()).rstrip("=")
    try:
        data = base64.b64decode(digits + "=" * (-len(digits) % 4), altchars="-_", validate=True)
    except (binascii.Error, ValueError):
        raise CliError("The value of --base64 is not base64.") from None
    return _decode(data, "The value of --base64")


def _decode(data: bytes, source: str) -> str:
    if not data:
        raise CliError(f"{source} is empty, so there is no message.")
    return decode_text(data, source)
