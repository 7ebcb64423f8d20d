"""Gemini CLI keeps a folder for each working folder. A file in it holds that path; once, its name was a hash of it."""

import os
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path

from hcom_cli.transcripts.entries import Record, moment_of, string
from hcom_cli.transcripts.past_sessions import PastSession


def session_files(home: Path, root: Path) -> Iterator[Path]:
    return (home / "tmp").glob("*/chats/session-*.json*")


def describe(path: Path, records: Iterator[Record]) -> PastSession | None:
    header = next(records, {})
    if header.get("kind", "main") != "main":
        return None
    marker = path.parents[1] / ".project_root"
    if marker.is_file():
        directory = os.fsdecode(marker.read_bytes()).strip()
    else:
        near = map(str, (Path.cwd(), *Path.cwd().parents))
        directory = next((one for one in near if sha256(os.fsencode(one)).hexdigest() == header.get("projectHash")), "")
    return PastSession(string(header.get("sessionId")), directory, moment_of({"timestamp": header.get("startTime")}))
