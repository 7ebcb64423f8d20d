"""Phrases that the client and the server's `bundle cat` share."""

from collections.abc import Mapping
from typing import Any

from hcom_cli.shared.text.terminal import safe_line


def count_text(count: int, thing: str) -> str:
    return f"{count} {thing}{'' if count == 1 else 's'}"


def size_text(size: int) -> str:
    for unit, length in (("GB", 1024**3), ("MB", 1024**2), ("KB", 1024)):
        if size >= length:
            return f"{size / length:.1f} {unit}"
    return f"{size} B"


def author_text(bundle: Mapping[str, Any]) -> str:
    marks = [
        *([] if bundle["author_kind"] == "agent" else [bundle["author_kind"]]),
        *(["imported"] * bundle["imported"]),
    ]
    return safe_line(bundle["created_by"], 80) + (f" ({', '.join(marks)})" if marks else "")
