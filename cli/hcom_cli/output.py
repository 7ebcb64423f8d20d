"""Results go to stdout and all else to stderr, so that a script can capture an id."""

import sys
from typing import Any

from hcom_cli.shared.text.terminal import json_text, safe_text
from hcom_cli.shared.text.wording import count_text


def print_json(value: Any, indent: int | None = None) -> None:
    print(json_text(value, indent))


def tell(message: str) -> None:
    if sys.stderr:
        print(safe_text(message), file=sys.stderr)


def tell_of_masking(count: int) -> None:
    if count:
        tell(f"Warning: kept {count_text(count, 'secret')} in the transcript out of the store.")
