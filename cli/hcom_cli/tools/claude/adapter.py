from __future__ import annotations

import json
import os
import sys

from hcom_cli.tools.adapter import Adapter, folder_from

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from pathlib import Path
    from typing import Any

    from hcom_cli.hooks.event import Event, Moment
    from hcom_cli.sessions.record import SessionRecord

# A waiter ends by waking the session, so every prompt starts one: Esc would end that turn without a Stop.
WAITER_EVENTS = ("SessionStart", "UserPromptSubmit", "Stop", "StopFailure")
# Nothing starts another waiter after its timeout, so this is about the longest that a JavaScript timer can hold.
WAITER_TIMEOUT_SECONDS = 2_000_000
# The exit code by which an `asyncRewake` hook starts a turn.
REWAKE = 2


class ClaudeCode(Adapter):
    name, title = "claude", "Claude Code"
    moments: Mapping[str, Moment] = {
        "SessionStart": "session_start",
        "UserPromptSubmit": "prompt",
        "PreToolUse": "before_tool",
        "PermissionRequest": "approval",
        # PostToolUse does not fire for a command that fails.
        "PostToolBatch": "after_tool",
        "Stop": "turn_end",
        "StopFailure": "turn_failed",
        "Notification": "notice",
        "SubagentStop": "subagent_end",
        "SessionEnd": "session_end",
    }
    watched_calls = "Bash"
    shell_variable = "CLAUDE_CODE_SESSION_ID"
    session_variables = (shell_variable,)
    mcp_call_key = "claudecode/toolUseId"
    marks_only_kept_turns = True
    woken_by, wakeable_at_launch = "hook", True

    def settings_path(self) -> Path:
        return folder_from("CLAUDE_CONFIG_DIR", ".claude") / "settings.json"

    def hook_entries(self, event_name: str, command: str, seconds: int) -> list[dict[str, Any]]:
        entries = super().hook_entries(event_name, command, seconds)
        if event_name in WAITER_EVENTS:
            waiter = {"type": "command", "command": f"{command} --wait", "timeout": WAITER_TIMEOUT_SECONDS}
            entries.append({**waiter, "asyncRewake": True, "rewakeMessage": "hcom:", "rewakeSummary": "New hcom mail"})
        return entries

    def moment_of(self, event: Event) -> Moment | None:
        return "idle" if event.text("notification_type") == "idle_prompt" else super().moment_of(event)

    def is_wakeable(self, event: Event) -> bool:
        """Not under `claude -p`, where a waiting hook would keep the process from ending."""
        driven_by_a_program = os.environ.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk")
        return not driven_by_a_program and os.environ.get("CLAUDE_CODE_SESSION_ATTENDED") != "0"

    def wake_from_hook(self, text: str) -> int:
        print(text, file=sys.stderr)
        return REWAKE

    def idle_since(self, record: SessionRecord) -> float:
        """Esc before the model's first word leaves no mark in the transcript, only in this undocumented file."""
        try:
            session = json.loads((self.settings_path().parent / "sessions" / f"{record.host}.json").read_bytes())
            return float(session["statusUpdatedAt"]) / 1000 if session["status"] == "idle" else 0
        except (OSError, ValueError, LookupError, TypeError):
            return 0


ADAPTER = ClaudeCode()
