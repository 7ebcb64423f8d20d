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

    from hcom_cli.hooks.dialogs import Dialog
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
    watched_calls = ".*"
    shell_variable = "CLAUDE_CODE_SESSION_ID"
    session_variables = (shell_variable,)
    mcp_call_key = "claudecode/toolUseId"
    woken_by = "hook"

    def settings_path(self) -> Path:
        return folder_from("CLAUDE_CONFIG_DIR", ".claude") / "settings.json"

    def hook_entries(self, event_name: str, command: str, seconds: int) -> list[dict[str, Any]]:
        entries = super().hook_entries(event_name, command, seconds)
        waiter = {"type": "command", "command": f"{command} --wait", "timeout": WAITER_TIMEOUT_SECONDS}
        if self.moments[event_name] == "approval":
            entries.append(waiter)
        elif event_name in WAITER_EVENTS:
            entries.append({**waiter, "asyncRewake": True, "rewakeMessage": "hcom:", "rewakeSummary": "Woken by hcom"})
        return entries

    def starts_session(self, own: list[str]) -> bool:
        from hcom_cli.tools.claude import launch

        return launch.starts_session(own)

    def resumed_session(self, own: list[str]) -> str | None:
        from hcom_cli.tools.claude import launch

        return launch.resumed_session(own)

    def why_hooks_are_off(self, own: list[str]) -> str:
        from hcom_cli.tools.claude import hook_switches

        return hook_switches.why_hooks_are_off(own, self.settings_path())

    def launch_arguments(self, own: list[str], *, has_handoff: bool = False) -> list[str]:
        from hcom_cli.tools.claude import launch

        return launch.with_mcp(own)

    def briefing_arguments(self, briefing: str, folder: Path) -> list[str]:
        from hcom_cli.tools.claude import briefing_plugin

        return briefing_plugin.arguments_for(briefing, folder)

    def has_mcp(self, arguments: list[str]) -> bool:
        from hcom_cli.tools.claude import launch

        return launch.APPROVALS in arguments

    def launch_notices(self, arguments: list[str]) -> list[str]:
        from hcom_cli.tools.claude import launch

        return [] if self.has_mcp(arguments) else [launch.NO_MCP_NOTICE]

    def is_sandboxed(self) -> bool:
        return os.environ.get("SANDBOX_RUNTIME") == "1"

    def moved_from(self, event: Event) -> str:
        """`/background` forks the session in another process. Only this undocumented file links the two."""
        if event.text("source") != "fork" or not (job := os.environ.get("CLAUDE_JOB_DIR")):
            return ""
        from pathlib import Path

        try:
            facts = json.loads(Path(job, "state.json").read_bytes())
            return str(facts["movedFromSessionId"]) if facts["sessionId"] == event.session_id else ""
        except (OSError, ValueError, LookupError, TypeError):
            return ""

    def proves_receipt(self, event: Event, shown_at: Moment) -> bool:
        """The after_tool hook runs once for all the calls of a reply, so any later call is of a later reply."""
        return event.moment in ("before_tool", "approval", "after_tool") or super().proves_receipt(event, shown_at)

    def dialog_in(self, event: Event) -> Dialog | None:
        from hcom_cli.tools.claude.dialogs import ClaudeDialog

        dialog = ClaudeDialog(event)
        return dialog if dialog.appears() else None

    def busy_since(self, record: SessionRecord) -> float:
        from hcom_cli.tools.claude import activity

        return activity.since("busy", record.host)

    def failure_in(self, event: Event) -> str:
        kind = super().failure_in(event)
        return kind if kind not in ("", "unknown") else event.text("last_assistant_message")

    def moment_of(self, event: Event) -> Moment | None:
        return "idle" if event.text("notification_type") == "idle_prompt" else super().moment_of(event)

    def is_wakeable(self, event: Event) -> bool:
        """Not under `claude -p`, where a waiting hook would keep the process from ending."""
        driven_by_a_program = os.environ.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk")
        is_attended = os.environ.get("CLAUDE_CODE_SESSION_ATTENDED") != "0"
        return not driven_by_a_program and (is_attended or "CLAUDE_JOB_DIR" in os.environ)

    def wake_from_hook(self, text: str) -> int:
        print(text, file=sys.stderr)
        return REWAKE

    def idle_since(self, record: SessionRecord) -> float:
        """Esc before the model's first word leaves no mark in the transcript."""
        from hcom_cli.tools.claude import activity

        return activity.since("idle", record.host)


ADAPTER = ClaudeCode()
