"""Claude Code keeps a folder of sessions for each working folder, named after its path."""

import re
from collections.abc import Iterator
from pathlib import Path

from hcom_cli.transcripts.entries import Record, moment_of, string
from hcom_cli.transcripts.past_sessions import PastSession

# A longer name is cut here, and gets a hash.
_LONGEST_NAME = 200


def session_files(home: Path, root: Path) -> Iterator[Path]:
    # Claude Code counts in UTF-16, where a character beyond the first plane is two.
    name = re.sub(r"[^a-zA-Z0-9]", lambda found: "--" if ord(found[0]) > 0xFFFF else "-", str(root))
    return (home / "projects").glob(f"{name[:_LONGEST_NAME]}*/*.jsonl")


def describe(path: Path, records: Iterator[Record]) -> PastSession | None:
    first = next((record for record in records if "cwd" in record), None)
    if first is None or first.get("isSidechain"):
        return None
    return PastSession(path.stem, string(first["cwd"]), moment_of(first))
