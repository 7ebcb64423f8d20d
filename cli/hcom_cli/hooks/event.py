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
        _answer(self.tool.showing(self, text))

    def refuse_tool_call(self, reason: str) -> None:
        _answer(self.tool.refusing(self, reason))


def _answer(answer: dict[str, Any]) -> None:
    # Unbuffered, so that a closed pipe raises before any receipt is sent.
    with open(sys.stdout.fileno(), "wb", buffering=0, closefd=False) as output:
        output.write(json.dumps(answer).encode())
