"""Phrases that the client and the server's `bundle cat` share."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hcom_cli.shared.text.terminal import safe_line

if TYPE_CHECKING:
    from hcom_cli.shared.wire.bundles import BundleJSON


def count_text(count: int, thing: str) -> str:
    return f"{count} {thing}{'' if count == 1 else 's'}"


def size_text(size: int) -> str:
    for unit, length in (("GB", 1024**3), ("MB", 1024**2), ("KB", 1024)):
        if size >= length:
            return f"{size / length:.1f} {unit}"
    return f"{size} B"


def author_text(bundle: BundleJSON) -> str:
    marks = [] if bundle["author_kind"] == "agent" else [bundle["author_kind"]]
    if bundle["imported"]:
        marks.append("imported")
    return safe_line(bundle["created_by"], 80) + (f" ({', '.join(marks)})" if marks else "")
