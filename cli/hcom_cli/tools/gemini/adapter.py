from __future__ import annotations

from hcom_cli.tools.adapter import Adapter, folder_from

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from pathlib import Path
    from typing import Any

    from hcom_cli.hooks.event import Event, Moment
    from hcom_cli.sessions.record import SessionRecord

# What Gemini CLI gives as the answer of a turn that an API error ended.
NO_ANSWER = ("", "[no response text]")
# Gemini CLI gives its subagents no ids, so this one stands for whichever is running.
SUBAGENT_ID = "delegate"


class GeminiCli(Adapter):
    name, title = "gemini", "Gemini CLI"
    moments: Mapping[str, Moment] = {
        "SessionStart": "session_start",
        "BeforeAgent": "prompt",
        "BeforeTool": "before_tool",
        "Notification": "notice",
        "AfterTool": "after_tool",
        "AfterAgent": "turn_end",
        "SessionEnd": "session_end",
    }
    watched_calls = "run_shell_command|invoke_agent"
    shell_variable = "GEMINI_CLI"

    def settings_path(self) -> Path:
        return folder_from("GEMINI_CLI_HOME", "") / ".gemini" / "settings.json"

    def hook_entries(self, event_name: str, command: str, seconds: int) -> list[dict[str, Any]]:
        """Gemini CLI counts in milliseconds, and shows a hook that has no name by its whole command."""
        return [{"type": "command", "command": command, "timeout": seconds * 1000, "name": "hcom"}]

    def shell_output(self, event: Event) -> str:
        return event.text("tool_response", "llmContent")

    def moment_of(self, event: Event) -> Moment | None:
        return "approval" if event.text("notification_type") == "ToolPermission" else super().moment_of(event)

    def turn_was_discarded(self, event: Event) -> bool:
        return event.moment == "turn_end" and event.text("prompt_response").strip() in NO_ANSWER

    def refusing(self, event: Event, reason: str) -> dict[str, Any]:
        return {"decision": "deny", "reason": reason}

    def subagent_behind(self, event: Event, record: SessionRecord) -> tuple[str, str] | None:
        """A subagent's hooks look like its parent's. All between the two hooks of `invoke_agent` is the subagent's."""
        invokes = event.text("tool_name") == "invoke_agent"
        if invokes and event.moment == "before_tool":
            record.delegated.append(event.text("tool_input", "agent_name"))
            return None
        if invokes and event.moment == "after_tool":
            del record.delegated[-1:]
        elif event.moment in ("prompt", "turn_end"):  # Esc skips the closing hook.
            record.delegated.clear()
        if record.delegated and event.moment in ("before_tool", "after_tool"):
            return SUBAGENT_ID, record.delegated[-1]
        return None

    def finished_subagent(self, event: Event, record: SessionRecord) -> str | None:
        return None if record.delegated else SUBAGENT_ID


ADAPTER = GeminiCli()
