"""One call of a hook: what the coding tool said, and the way to answer it."""

from __future__ import annotations

import json
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Literal

    from hcom_cli.tools.adapter import Adapter

    # What an event means to hcom, whatever the tool calls it.
    Moment = Literal[
        "session_start",
        "prompt",
        "before_tool",
        "approval",
        "after_tool",
        "turn_end",
        "turn_failed",
        "interrupt",
        "idle",
        "notice",
        "subagent_end",
        "session_end",
    ]


class Event:
    def __init__(self, tool: Adapter, payload: dict[str, object]) -> None:
        self.tool, self.payload = tool, payload
        self.name = self.text("hook_event_name")
        self.session_id = self.text("session_id")
        self.host = os.getppid()
        self._for_model: list[str] = []
        self._for_person: list[str] = []
        self._refusal = ""
        self.moment: Moment | None = tool.moment_of(self)

    def text(self, key: str, inner_key: str = "") -> str:
        value = self.payload.get(key)
        if inner_key:
            value = value.get(inner_key) if isinstance(value, dict) else None
        return value if isinstance(value, str) else ""

    @property
    def command(self) -> str:
        return self.text("tool_input", "command")

    def show(self, text: str) -> None:
        """To the model."""
        self._for_model.append(text)

    def display(self, line: str) -> None:
        """To the person at the screen. The line must be safe for a terminal."""
        self._for_person.append(line)

    def refuse(self, reason: str) -> None:
        """A tool call, or a prompt."""
        self._refusal = reason

    def answer(self) -> None:
        """Writes out all of the above, once: a tool reads one JSON object."""
        answer: dict[str, Any] = {}
        if self._refusal and self.moment == "prompt":
            answer = {"decision": "block", "reason": self._refusal}
        elif self._refusal:
            answer = self.tool.refusing(self, self._refusal)
        elif self._for_model:
            answer = self.tool.showing(self, "\n\n".join(self._for_model))
        if self._for_person:
            answer["systemMessage"] = "\n".join(self._for_person)
        if answer:
            # Closed here, so that a closed pipe raises before the record says that anything was shown.
            with open(sys.stdout.fileno(), "wb", closefd=False) as output:
                output.write(json.dumps(answer).encode())
