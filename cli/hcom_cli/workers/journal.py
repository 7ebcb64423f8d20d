"""Writes the protocol's updates to a file, from which the transcript is uploaded as a tool's own session file is.

Updates come in pieces. A line holds a whole text or all that is known of a call, so its reader needs no memory.
"""

import json
from collections.abc import Callable
from datetime import UTC, datetime
from itertools import count
from typing import Any

from hcom_cli.tools.acp.calls import command_of, merged
from hcom_cli.transcripts.entries import Record, mapping, string
from hcom_cli.workers.record import WorkerRecord

_ENDED = ("completed", "failed")


class Journal:
    def __init__(self, record: WorkerRecord, on_write: Callable[[], None]) -> None:
        self.path, self.on_write = record.journal, on_write
        self.path.touch(0o600)
        self.keys = (f"{record.run}-{number}" for number in count(1))
        self.exchange = ""
        # The calls that have not ended, and for each the exchange that it began in.
        self.calls: dict[str, Record] = {}
        self.exchanges: dict[str, str] = {}
        self.ended_calls: set[str] = set()
        self.pieces: list[str] = []
        self.text_key, self.message_id, self.is_text_written = "", None, True
        self.last_words = ""
        self.spoke_last = False

    def begin_turn(self, prompt: str) -> None:
        self.end_text()
        self.exchange, self.last_words, self.spoke_last = next(self.keys), "", False
        self.ended_calls.clear()
        self.write("prompt", key=self.exchange, text=prompt)

    def note(self, kind: str, text: str, **fields: str) -> None:
        self.write_text()
        self.write(kind, text=text, **fields)

    def take(self, update: Record) -> None:
        match update.get("sessionUpdate"):
            case "agent_message_chunk":
                self._add_text(string(mapping(update.get("content")).get("text")), update.get("messageId"))
            case "tool_call" | "tool_call_update":
                self.update_call(update)
            case "plan":
                self.end_text()
                self.write("plan", entries=update.get("entries"))
            case _:
                self.write_text()

    def _add_text(self, piece: str, message_id: Any) -> None:
        if piece:
            if message_id != self.message_id:
                self.end_text()
            self.pieces.append(piece)
            self.message_id, self.is_text_written = message_id, False

    def write_text(self) -> None:
        """If the text goes on after all, it is written again under the same key."""
        if not self.is_text_written and (text := "".join(self.pieces).strip()):
            self.text_key = self.text_key or next(self.keys)
            self.last_words, self.spoke_last, self.is_text_written = text, True, True
            self.write("text", key=self.text_key, text=text)

    def end_text(self) -> None:
        self.write_text()
        self.pieces, self.text_key = [], ""

    def update_call(self, update: Record) -> Record:
        """Returns all that is known of the call."""
        call_id = string(update.get("toolCallId"))
        if call_id in self.ended_calls:
            return update
        if not (known := self.calls.get(call_id, {})):
            self.end_text()
            self.spoke_last, self.exchanges[call_id] = False, self.exchange
        call = self.calls[call_id] = merged(known, update)
        if call.get("status") in _ENDED or not known or command_of(call) != command_of(known):
            self.write("call", key=call_id, exchange=self.exchanges[call_id], call=call)
        if call.get("status") in _ENDED:
            del self.calls[call_id], self.exchanges[call_id]
            self.ended_calls.add(call_id)
        return call

    def write(self, kind: str, **fields: object) -> None:
        line = {"acp": kind, "timestamp": datetime.now(UTC).isoformat(), "key": next(self.keys), **fields}
        with self.path.open("a") as file:
            file.write(json.dumps(line) + "\n")
        self.on_write()
