"""Finding a checkout's newest session among the coding tools' own files, whether or not it ever joined.

A tool's tools/NAME/history.py has two functions:

    session_files(home, root) -> paths           those that may be of sessions in or below the folder `root`
    describe(path, records) -> PastSession       from a file's first records; None if it is no session of a user's
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from importlib import import_module
from itertools import islice
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from hcom_cli import tools
from hcom_cli.bundles.checkout import Checkout
from hcom_cli.shared.text.notices import HCOM_SPEAKS
from hcom_cli.transcripts.lines import lines_of, parse
from hcom_cli.transcripts.session_file import LINES_TO_RECOGNISE, read_new

# A tool can have a reader and no history, as the journal of a worker does.
_TOOLS_WITH_HISTORY = sorted(file.parent.name for file in Path(tools.__file__).parent.glob("*/history.py"))


class PastSession(NamedTuple):
    id: str
    directory: str
    started_at: datetime | None
    # The files that the session wrote before this one, oldest first.
    earlier: Sequence[Path] = ()


class FoundSession(NamedTuple):
    tool: str
    path: Path
    written_at: float
    facts: PastSession
    # What its user first typed, if anything.
    first_prompt: str


def newest_session(root: Path) -> FoundSession | None:
    """The last written that holds any work. A checkout that lies inside this one is another."""
    for written_at, tool, path in sorted(_candidates(root), reverse=True):
        with suppress(OSError), path.open("rb") as file:
            records = (record for _, data in islice(lines_of(file), LINES_TO_RECOGNISE) for record in parse(data)[0])
            facts: PastSession | None = _history(tool).describe(path, records)
            is_here = facts and facts.directory and Checkout(Path(facts.directory)).root == root
            if facts and is_here and (prompt := _first_prompt(tool, [*facts.earlier, path])) is not None:
                return FoundSession(tool, path, written_at, facts, prompt)
    return None


def _candidates(root: Path) -> list[tuple[float, str, Path]]:
    found = []
    for tool in _TOOLS_WITH_HISTORY:
        for path in _history(tool).session_files(tools.adapter_for(tool).settings_path().parent, root):
            with suppress(OSError):  # The tool may be clearing away old sessions.
                found.append((path.stat().st_mtime, tool, path))
    return found


def _history(tool: str) -> ModuleType:
    return import_module(f"hcom_cli.tools.{tool}.history")


def _first_prompt(tool: str, paths: list[Path]) -> str | None:
    """Empty for a session that went to work with no prompt of its user's, and None for one that was only opened."""
    for entries, _ in (batch for path in paths for batch in read_new(tool, str(path), None)):
        for entry in entries:
            text = entry.get("text", "")
            if entry["kind"] == "prompt" and text and HCOM_SPEAKS not in text and not _is_bare_command(text):
                return text
            if entry["kind"] == "tool":
                return ""
    return None


def _is_bare_command(prompt: str) -> bool:
    return prompt.startswith("/") and len(prompt.split()) == 1
