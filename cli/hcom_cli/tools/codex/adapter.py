from __future__ import annotations

from hcom_cli.tools.adapter import Adapter, folder_from

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from pathlib import Path

    from hcom_cli.hooks.event import Event, Moment
    from hcom_cli.sessions.record import SessionRecord


class Codex(Adapter):
    name, title = "codex", "Codex"
    moments: Mapping[str, Moment] = {
        "SessionStart": "session_start",
        "UserPromptSubmit": "prompt",
        "PreToolUse": "before_tool",
        "PermissionRequest": "approval",
        "PostToolUse": "after_tool",
        "Stop": "turn_end",
        "Interrupt": "interrupt",
        "SubagentStop": "subagent_end",
        "SessionEnd": "session_end",
    }
    watched_calls = "Bash|mcp__hcom__.*"
    trust_notice = "Codex runs a hook only once you trust it. Start `codex` and review the hcom hooks when it asks."
    launches_with_mcp = True
    shell_variable = "CODEX_SESSION_ID"
    session_variables = ("CODEX_THREAD_ID", shell_variable)
    mcp_session_keys = ("threadId", "sessionId")
    precedence = 1
    # The daemon is one process for all terminals. A launch runs without it.
    may_share_process = True
    keeps_cancelled_prompt = True
    subagents_have_sessions = True
    woken_by = "watcher"

    def settings_path(self) -> Path:
        return folder_from("CODEX_HOME", ".codex") / "hooks.json"

    def awaits_trust(self) -> bool:
        from hcom_cli.tools.codex.trust import has_unanswered_hook

        return has_unanswered_hook(self.settings_path())

    def launch_arguments(self, own: list[str]) -> list[str]:
        from hcom_cli.tools.codex.launch import codex_arguments

        return codex_arguments(own)

    def another_session_follows(self, event: Event, record: SessionRecord) -> bool:
        """Codex does not say, so a launched agent is left for its watcher to end."""
        return record.launched or super().another_session_follows(event, record)

    def is_wakeable(self, event: Event) -> bool:
        """After Esc, Codex holds what is queued until its user has started another turn."""
        return event.moment != "interrupt"

    def nudge(self, record: SessionRecord, text: str) -> bool:
        import subprocess

        command = ["codex", "queue", "--thread", record.session_id, "--message", text]
        try:
            subprocess.run(command, stdout=subprocess.DEVNULL, check=True, timeout=60)
        except (OSError, subprocess.SubprocessError):
            return False
        return True


ADAPTER = Codex()
