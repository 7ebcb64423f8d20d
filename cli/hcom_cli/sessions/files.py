"""The folders, within the state folder, that say which sessions are on the bus."""

from __future__ import annotations

import os

from hcom_cli.shared import state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# A record for each running agent, a binding for each session that has joined, and each agent's transcript bindings.
RECORDS, SESSIONS, UPLOADS = "live", "sessions", "uploads"


def file_for(folder: str, key: str) -> str:
    return f"{folder}/{state.file_name(key)}.json"


def read_all(folder: str) -> dict[str, dict[str, Any]]:
    """The content of each file, by the name that `file_for` gives."""
    try:
        names = os.listdir(f"{state.state_dir()}/{folder}")  # noqa: PTH208 (pathlib would slow every session's start)
    except FileNotFoundError:
        return {}
    files = (f"{folder}/{name}" for name in names if name.endswith(".json"))
    return {file: fields for file in files if (fields := state.read_json(file))}
