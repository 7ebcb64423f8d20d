"""Reads the session files of coding tools, a piece at a time.

A tool's reader is tools/NAME/transcript.py. It has three functions:

    recognises(record) -> bool                   whether this tool writes records like this one
    read(record, line_id, state) -> entries      the steps in one record; `state` is kept in the cursor
    ends_turn(record) -> bool                    whether it marks an end of a turn that may fire no hook

`line_id` stands in for the id of a record that has none.
"""

import json
import os
from collections.abc import Iterator
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import BinaryIO, TypedDict
from zlib import crc32

from hcom_cli.transcripts.entries import Entry, Record, State, moment_of, storable

TOOLS = tuple(sorted(reader.parent.name for reader in Path(__file__).parents[1].glob("tools/*/transcript.py")))
BATCH_ENTRIES = 500
BATCH_BYTES = 4_000_000
CHECKED_BYTES = 1024
LINES_TO_RECOGNISE = 200
TAIL_BYTES = 64_000


class Cursor(TypedDict):
    offset: int
    # Of the bytes just before the offset. An inode would miss a file that was overwritten in place.
    checksum: int
    state: State


def read_new(
    tool: str, path: str, cursor: Cursor | None, end: int | None = None
) -> Iterator[tuple[list[Entry], Cursor]]:
    """Yield what lies past the cursor in batches, each with the cursor to save once the batch is stored.

    A batch is empty when only bookkeeping was added. A file that does not exist yet has nothing new.
    """
    if not Path(path).is_file():
        return
    with Path(path).open("rb") as file:
        offset, state = _resume(file, cursor)
        batch: list[Entry] = []
        batch_start = offset
        while (line := file.readline()) and (end is None or offset + len(line) <= end):
            record = _parse(line)
            if record is None and not line.endswith(b"\n"):
                break
            if record is not None:
                batch += _entries(tool, record, f"{crc32(line.strip()):08x}-{offset}", state)
            offset += len(line)
            if len(batch) >= BATCH_ENTRIES or offset - batch_start >= BATCH_BYTES:
                yield batch, _cursor_at(file, offset, state)
                batch, batch_start = [], offset
        if offset > batch_start:
            yield batch, _cursor_at(file, offset, state)


def tool_of(path: str) -> str | None:
    """The tool that wrote this file, or None if it was none of them."""
    with Path(path).open("rb") as file:
        for record in filter(None, map(_parse, islice(file, LINES_TO_RECOGNISE))):
            for tool in TOOLS:
                if import_module(f"hcom_cli.tools.{tool}.transcript").recognises(record):
                    return tool
    return None


def last_turn_end(tool: str, path: str) -> float:
    """When, by the last few records, a turn was last interrupted or ended by an error; 0 if they show none."""
    with Path(path).open("rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - TAIL_BYTES))
        records = filter(None, map(_parse, file))
        ends = map(moment_of, filter(import_module(f"hcom_cli.tools.{tool}.transcript").ends_turn, records))
        return max((moment.timestamp() for moment in ends if moment), default=0)


def _parse(line: bytes) -> Record | None:
    try:
        record = json.loads(line.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None


def _entries(tool: str, record: Record, line_id: str, state: State) -> list[Entry]:
    try:
        return [
            storable(entry) for entry in import_module(f"hcom_cli.tools.{tool}.transcript").read(record, line_id, state)
        ]
    except RecursionError:  # Arguments that nest just too deeply to be written out again.
        return []


def _resume(file: BinaryIO, cursor: Cursor | None) -> tuple[int, State]:
    if cursor and _checksum_before(file, cursor["offset"]) == cursor["checksum"]:
        return cursor["offset"], dict(cursor["state"])
    file.seek(0)
    return 0, {}


def _cursor_at(file: BinaryIO, offset: int, state: State) -> Cursor:
    return {"offset": offset, "checksum": _checksum_before(file, offset), "state": dict(state)}


def _checksum_before(file: BinaryIO, offset: int) -> int:
    """Leaves the file at the offset."""
    start = max(0, offset - CHECKED_BYTES)
    file.seek(start)
    return crc32(file.read(offset - start))
