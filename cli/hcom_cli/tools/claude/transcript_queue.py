"""What the user types while Claude Code is working.

It counts as their words at once, since the turn may never get to it, and older versions record it nowhere else. When it
does arrive as a prompt, or is taken back, that step is emptied.
"""

from collections.abc import Iterator
from typing import Any
from zlib import crc32

from hcom_cli.tools.claude.transcript_prompts import is_from_user, typed
from hcom_cli.transcripts.entries import Entry, Record, State, step

_REMEMBERED = 20
# The checksum of a text, and the exchange and key of its step if it has one.
Queued = list[Any]


def operate(record: Record, line_id: str, state: State) -> Iterator[Entry]:
    text, waiting = typed(record.get("content")), state.get("queued", [])
    if record.get("operation") == "enqueue":
        place = [state["exchange"], line_id] if text and "exchange" in state and is_from_user(record, text) else []
        state["queued"] = [*waiting[-_REMEMBERED:], [_checksum(text), *place]]
        if place:
            yield step(place[0], place[1], "words", record, text)
    elif record.get("operation") == "popAll":
        yield from _emptied(state.pop("queued", []))
    elif waiting:
        taken = next((one for one in waiting if one[0] == _checksum(text)), waiting[0])
        state["queued"] = [one for one in waiting if one is not taken]
        if record.get("operation") == "dequeue":
            yield from _emptied([taken])
        elif taken[1:]:  # It was given to the model in mid-turn.
            state["absorbed"] = [*state.get("absorbed", [])[-_REMEMBERED:], taken]


def arrived(text: str, state: State) -> Iterator[Entry]:
    """This text has a record of its own now."""
    for name in ("absorbed", "queued"):
        if same := next((one for one in state.get(name, []) if one[0] == _checksum(text) and one[1:]), None):
            # The text keeps its place in the queue, for the operation that may be still to come.
            state[name] = [one[:1] if one is same else one for one in state[name]]
            yield from _emptied([same])
            return


def _emptied(queued: list[Queued]) -> Iterator[Entry]:
    return (Entry(exchange=one[1], key=one[2], kind="words", text="") for one in queued if one[1:])


def _checksum(text: str) -> int:
    return crc32(text.encode("utf-8", "replace"))
