"""Results go to stdout and all else to stderr, so that a script can capture an id."""

import sys
from collections.abc import Iterable
from typing import Any

from hcom_cli.shared.text.terminal import json_text, safe_line, safe_text
from hcom_cli.shared.text.wording import count_text


def print_json(value: Any, indent: int | None = None) -> None:
    print(json_text(value, indent))


def print_table(rows: Iterable[list[str]]) -> None:
    cells = [list(map(safe_line, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def tell(message: str) -> None:
    if sys.stderr:
        print(safe_text(message), file=sys.stderr)


def tell_of_masking(count: int) -> None:
    if count:
        tell(f"Warning: kept {count_text(count, 'secret')} in the transcript out of the store.")
