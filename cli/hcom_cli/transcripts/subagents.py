"""The edits that subagents make. Each has a file of its own, of which only the edits are read."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any

from hcom_cli.transcripts.entries import Entry, State, seconds_of, storable
from hcom_cli.transcripts.lines import lines_of, located, parse

# For each file, by name: how far it has been read, and the exchange that started its subagent.
Progress = dict[str, list[Any]]


def read_subagents(
    reader: ModuleType, files: list[Path], progress: Progress, starts: list[tuple[float, str]], until: float
) -> Iterator[Entry]:
    """The new edits up to the time `until`. `starts` has when each exchange began. Brings `progress` up to date."""
    for path in files:
        done, exchange = progress.get(path.stem, (0, ""))
        try:
            if path.stat().st_size == done:
                continue
            edits, began, reached = _edits(reader, path, done, until)
        except OSError:  # Its tool has cleared it away.
            continue
        if reached:
            exchange = exchange or next((key for start, key in reversed(starts) if start <= began), starts[0][1])
            progress[path.stem] = [reached, exchange]
            yield from (storable({"tool": "subagent", **entry, "exchange": exchange}) for entry in edits)


def _edits(reader: ModuleType, path: Path, done: int, until: float) -> tuple[list[Entry], float, int]:
    """The edits past `done`, when the file began, and how far it was read.

    It is read from its start, so that the cursor need hold no state for it.
    """
    state: State = {"exchange": path.stem}
    memo: dict[str, Any] = {}
    edits, began, reached = [], 0.0, 0
    with path.open("rb") as file:
        for offset, data in lines_of(file):
            records, is_whole = parse(data)
            times = list(filter(None, map(seconds_of, records)))
            if max(times, default=0) > until or not (is_whole or data.endswith(b"\n")):
                break
            began, reached = began or min(times, default=0), offset + len(data)
            for record, line in located(records, path, offset, data, memo):
                with suppress(RecursionError):
                    edits += [one for one in reader.read(record, line, state) if one.get("edits") and reached > done]
    return edits, began or until, reached
