"""Reads the session files of coding tools, a piece at a time.

A tool's reader is tools/NAME/transcript.py. It has four functions:

    recognises(record) -> bool                   whether this tool writes records like this one
    read(record, line, state) -> entries         the steps in one record; `state` is kept in the cursor
    ends_turn(record) -> bool                    whether it marks an end of a turn that may fire no hook
    subagent_files(path, state) -> paths         where the session's subagents write

A reader keeps the key of the current exchange in `state["exchange"]`.
"""

import os
from collections.abc import Iterator
from importlib import import_module
from itertools import islice
from math import inf
from pathlib import Path
from types import ModuleType
from typing import Any, BinaryIO, NotRequired, TypedDict
from zlib import crc32

from hcom_cli.transcripts.entries import Entry, Record, State, seconds_of, step, storable
from hcom_cli.transcripts.lines import line_id, lines_of, located, parse
from hcom_cli.transcripts.subagents import Progress, read_subagents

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
    # How many lines could not be read. A cursor of release 0.1 lacks these two.
    damaged: NotRequired[int]
    subagents: NotRequired[Progress]


def read_new(
    tool: str, path: str, cursor: Cursor | None, end: int | None = None, until: float | None = None
) -> Iterator[tuple[list[Entry], Cursor]]:
    """Yield what lies past the cursor in batches, each with the cursor to save once the batch is stored.

    No line that ends past the byte `end` is read, and no line of a subagent's from after the time `until`. A batch is
    empty when only bookkeeping was added. A file that does not exist yet has nothing new.
    """
    if not Path(path).is_file():
        return
    with Path(path).open("rb") as file:
        reading = _Reading(_reader(tool), Path(path), file, cursor)
        saved = reading.cursor()
        for entries in reading.batches(inf if end is None else end, inf if until is None else until):
            reached = reading.cursor()
            *first, last = _within_limits(entries)
            yield from ((batch, saved) for batch in first)
            if last or reached != saved:
                yield last, reached
            saved = reached


def tool_of(path: str) -> str | None:
    """The tool that wrote this file, or None if it was none of them."""
    with Path(path).open("rb") as file:
        records = (record for _, data in islice(lines_of(file), LINES_TO_RECOGNISE) for record in parse(data)[0])
        return next((tool for record in records for tool in TOOLS if _reader(tool).recognises(record)), None)


def last_turn_end(tool: str, path: str) -> float:
    """When, by the last few records, a turn was last interrupted or ended by an error; 0 if they show none."""
    return max(map(seconds_of, filter(_reader(tool).ends_turn, last_records(path))), default=0)


def last_records(path: str) -> list[Record]:
    """The last few, the newest first. A session has no file until its first prompt."""
    if not Path(path).is_file():
        return []
    with Path(path).open("rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - TAIL_BYTES))
        return [record for data in file for record in parse(data)[0]][::-1]


def _reader(tool: str) -> ModuleType:
    return import_module(f"hcom_cli.tools.{tool}.transcript")


def _within_limits(entries: list[Entry]) -> list[list[Entry]]:
    """One line can hold a whole chat."""
    batches: list[list[Entry]] = [[]]
    size = 0
    for entry in entries:
        if len(batches[-1]) >= BATCH_ENTRIES or size >= BATCH_BYTES:
            batches.append([])
            size = 0
        batches[-1].append(entry)
        size += sum(len(value) for value in entry.values() if isinstance(value, str))
        size += sum(len(edit["diff"]) for edit in entry.get("edits", ()))
    return batches


class _Reading:
    """One pass over what is new in a file."""

    def __init__(self, reader: ModuleType, path: Path, file: BinaryIO, cursor: Cursor | None) -> None:
        self.reader, self.path, self.file = reader, path, file
        if not (cursor and self._checksum_before(cursor["offset"]) == cursor["checksum"]):
            cursor = Cursor(offset=0, checksum=0, state={})
        self.offset, self.state = cursor["offset"], dict(cursor["state"])
        self.damaged, self.subagents = cursor.get("damaged", 0), dict(cursor.get("subagents", {}))
        self.starts: list[tuple[float, str]] = [(0, self.state["exchange"])] if "exchange" in self.state else []
        self.latest = 0.0
        self.memo: dict[str, Any] = {}

    def cursor(self) -> Cursor:
        return Cursor(
            offset=self.offset,
            checksum=self._checksum_before(self.offset),
            state=dict(self.state),
            damaged=self.damaged,
            subagents=dict(self.subagents),
        )

    def batches(self, end: float, until: float) -> Iterator[list[Entry]]:
        self.file.seek(self.offset)
        batch: list[Entry] = []
        batch_start = self.offset
        for offset, data in lines_of(self.file):
            if offset + len(data) > end:
                until = self.latest if until == inf else until
                break
            if (entries := self._line(data)) is None:
                break
            batch += entries
            self.offset += len(data)
            if len(batch) >= BATCH_ENTRIES or self.offset - batch_start >= BATCH_BYTES:
                yield batch
                batch, batch_start = [], self.offset
        if self.starts:
            files = self.reader.subagent_files(self.path, self.state)
            batch += read_subagents(self.reader, files, self.subagents, self.starts, until)
        yield batch

    def _line(self, data: bytes) -> list[Entry] | None:
        """None if the line is still being written."""
        records, is_whole = parse(data)
        if not (is_whole or data.endswith(b"\n")):
            return None
        entries: list[Entry] = []
        for record, line in located(records, self.path, self.offset, data, self.memo):
            try:
                entries += self.reader.read(record, line, self.state)
            except RecursionError:  # Arguments that nest just too deeply to be written out again.
                is_whole = False
            self.latest = seconds_of(record) or self.latest
            if "exchange" in self.state and (not self.starts or self.starts[-1][1] != self.state["exchange"]):
                self.starts.append((self.latest, self.state["exchange"]))
        return list(map(storable, [*entries, *self._damage(data, is_whole)]))

    def _damage(self, data: bytes, is_whole: bool) -> list[Entry]:
        """A mark for each damaged line, once there is an exchange to hold it."""
        unmarked = self.state.pop("unmarked", 0)
        if not is_whole:
            self.damaged += 1
            unmarked += 1
        if unmarked and "exchange" not in self.state:
            self.state["unmarked"] = unmarked
            return []
        keys = (f"{line_id(self.offset, data)}-damaged-{number}" for number in range(unmarked))
        return [step(self.state["exchange"], key, "unread", {}, "a damaged line") for key in keys]

    def _checksum_before(self, offset: int) -> int:
        start = max(0, offset - CHECKED_BYTES)
        return crc32(os.pread(self.file.fileno(), offset - start, start))
