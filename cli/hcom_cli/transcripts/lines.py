"""The lines of a session file as records, and what a reader may look up in or beside that file."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO
from zlib import crc32

from hcom_cli.transcripts.entries import MAX_FIELD, Record, State

_OPEN_CALLS = 50
_DECODER = json.JSONDecoder()


@dataclass
class Line:
    """Where a record was found. Looking back from here spares the cursor from remembering the whole session."""

    path: Path
    offset: int
    # Stands in for the id of a record that has none.
    id: str
    # Lasts for one pass over the file, so that a reader need not look back over the same lines twice.
    memo: dict[str, Any] = field(default_factory=dict)

    def earlier(self, start: int = 0) -> Iterator[tuple[Record, "Line"]]:
        """The records from the offset `start` up to this line."""
        with self.path.open("rb") as file:
            file.seek(start)
            for offset, data in lines_of(file):
                if offset >= self.offset:
                    return
                yield from located(parse(data)[0], self.path, offset, data, self.memo)

    def open_call(self, key: str, state: State) -> None:
        """Note a call in this line. Its arguments can be a whole file, so the cursor holds only where they are."""
        kept = list(state.get("calls", {}).items())[-_OPEN_CALLS:]
        state["calls"] = dict([*kept, (key, [state["exchange"], self.offset])])

    def close_call(self, key: str, state: State) -> tuple[str, list[Record]]:
        """For a result in this line: its call's exchange, and the records of the call's line if that is known."""
        state["calls"] = calls = dict(state.get("calls", {}))
        if key not in calls:
            return state["exchange"], []
        exchange, offset = calls.pop(key)
        with self.path.open("rb") as file:
            file.seek(offset)
            return exchange, parse(file.readline())[0]


def lines_of(file: BinaryIO) -> Iterator[tuple[int, bytes]]:
    """Each line from the file's position on, with its offset. A file that is one indented JSON object is one line."""
    offset = file.tell()
    while data := file.readline():
        if offset == 0 and data.decode("utf-8-sig", "replace").strip() == "{":
            data += file.read()
        yield offset, data
        offset += len(data)


def parse(data: bytes) -> tuple[list[Record], bool]:
    """The line's records, and whether they are all that it holds. Two writers can leave two records on one line."""
    text = data.decode("utf-8-sig", "replace")
    records: list[Record] = []
    while text := text.strip():
        try:
            record, length = _DECODER.raw_decode(text)
        except (ValueError, RecursionError):
            return records, False
        if not isinstance(record, dict):
            return records, False
        records.append(record)
        text = text[length:]
    return records, True


def line_id(offset: int, data: bytes) -> str:
    return f"{crc32(data.strip()):08x}-{offset}"


def located(
    records: list[Record], path: Path, offset: int, data: bytes, memo: dict[str, Any]
) -> Iterator[tuple[Record, Line]]:
    for number, record in enumerate(records):
        yield record, Line(path, offset, line_id(offset, data) + "+" * number, memo)


def saved_text(path: Path, folder: Path) -> str:
    """What a tool has set aside in its own folder. A session's text can name any path, so no other is opened."""
    try:
        if not (path.resolve().is_relative_to(folder.resolve()) and path.is_file()):
            return ""
        with path.open(encoding="utf-8", errors="replace", newline="") as file:
            text = file.read(MAX_FIELD)
    except (OSError, ValueError):
        return ""
    mark = "...\n[clipped]"
    return text if len(text) < MAX_FIELD else text[: -len(mark)] + mark
