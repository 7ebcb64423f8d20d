"""One call of a hook: what the tool said, and the forms in which it takes an answer."""

import json
import os
import sys

from hcom_cli.hooks.tools import MOMENTS


class Event:
    def __init__(self, tool: str, payload: dict[str, object]) -> None:
        self.tool, self.payload = tool, payload
        self.name = self.text("hook_event_name")
        self.moment = MOMENTS[tool].get(self.name)
        self.session_id = self.text("session_id")
        self.host = os.getppid()

    def text(self, key: str, inner_key: str = "") -> str:
        value = self.payload.get(key)
        if inner_key:
            value = value.get(inner_key) if isinstance(value, dict) else None
        return value if isinstance(value, str) else ""

    @property
    def command(self) -> str:
        return self.text("tool_input", "command")

    def show(self, text: str) -> None:
        """Put text before the model. At the end of a turn, that makes the turn go on."""
        if self.moment == "turn_end":
            _answer({"decision": "block", "reason": text})
        else:
            _answer({"hookSpecificOutput": {"hookEventName": self.name, "additionalContext": text}})

    def refuse_tool_call(self, reason: str) -> None:
        if self.tool == "gemini":
            _answer({"decision": "deny", "reason": reason})
        else:
            decision = {"permissionDecision": "deny", "permissionDecisionReason": reason}
            _answer({"hookSpecificOutput": {"hookEventName": self.name, **decision}})


def _answer(answer: dict[str, object]) -> None:
    # Unbuffered, so that a closed pipe raises before any receipt is sent.
    with open(sys.stdout.fileno(), "wb", buffering=0, closefd=False) as output:
        output.write(json.dumps(answer).encode())
