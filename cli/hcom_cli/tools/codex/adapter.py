from __future__ import annotations

import os

from hcom_cli.tools.adapter import Adapter, folder_from

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from pathlib import Path
    from typing import Any

    from hcom_cli.hooks.event import Event, Moment
    from hcom_cli.sessions.record import SessionRecord
    from hcom_cli.tools.codex.threads import Thread

QUESTION_TOOL = "request_user_input"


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
    watched_calls = f"Bash|mcp__hcom__.*|{QUESTION_TOOL}"
    trust_notice = "Codex runs a hook only once you trust it. Start `codex` and review the hcom hooks when it asks."
    launches_with_mcp = True
    shell_variable = "CODEX_SESSION_ID"
    session_variables = ("CODEX_THREAD_ID", shell_variable)
    mcp_session_keys = ("threadId", "sessionId")
    precedence = 1
    # The daemon is one process for all terminals. A launch runs without it.
    may_share_process = True
    # Codex cuts output at 10,000 bytes for a model that it does not know.
    result_bytes = 9_000
    subagents_have_sessions = True
    woken_by = "watcher"

    def settings_path(self) -> Path:
        return folder_from("CODEX_HOME", ".codex") / "hooks.json"

    def hook_entries(self, event_name: str, command: str, seconds: int) -> list[dict[str, Any]]:
        """By default Codex cuts the middle out of a text as long as a handoff."""
        uncut = {"additionalContextLimit": 0} if event_name in ("SessionStart", "UserPromptSubmit") else {}
        return [entry | uncut for entry in super().hook_entries(event_name, command, seconds)]

    def awaits_trust(self) -> bool:
        from hcom_cli.tools.codex.trust import has_unanswered_hook

        return has_unanswered_hook(self.settings_path())

    def why_hooks_are_off(self, own: list[str]) -> str:
        from hcom_cli.tools.codex import command_line, trust

        line = command_line.read(own)
        awaits_trust = self.awaits_trust() and not line.has("--dangerously-bypass-hook-trust")
        return trust.why_hooks_are_off(self.settings_path(), line) or (self.trust_notice if awaits_trust else "")

    def starts_session(self, own: list[str]) -> bool:
        from hcom_cli.tools.codex import command_line

        return command_line.read(own).starts_session

    def resumed_session(self, own: list[str]) -> str | None:
        from hcom_cli.tools.codex import command_line

        return command_line.read(own).resumed_thread

    def launch_arguments(self, own: list[str], *, has_handoff: bool = False) -> list[str]:
        from hcom_cli.tools.codex.launch import codex_arguments

        return codex_arguments(own, has_handoff=has_handoff)

    def is_sandboxed(self) -> bool:
        return bool(os.environ.get("CODEX_SANDBOX_NETWORK_DISABLED") or os.environ.get("CODEX_SANDBOX"))

    def another_session_follows(self, event: Event, record: SessionRecord) -> bool:
        """Codex does not say, so a launched agent is left for its watcher to end."""
        return record.launched or super().another_session_follows(event, record)

    def session_on_screen(self, record: SessionRecord) -> str | None:
        return thread.id if (thread := self._thread_on_screen(record)) else None

    def is_off_screen(self, event: Event, record: SessionRecord) -> bool:
        """The agent is the thread in which its user last typed, unless that is a side chat."""
        from hcom_cli.tools.codex import threads

        if threads.source_of(event.text("transcript_path")) == threads.SIDE_CHAT:
            return True
        goes_on = event.moment != "prompt" and record.session_id in ("", event.session_id)
        return not goes_on and not threads.is_seen(event)

    def moment_of(self, event: Event) -> Moment | None:
        moment = super().moment_of(event)
        return "approval" if moment == "before_tool" and event.text("tool_name") == QUESTION_TOOL else moment

    def can_show(self, event: Event) -> bool:
        from hcom_cli.tools.codex import threads

        return threads.is_seen(event)

    def turn_failure(self, record: SessionRecord) -> str:
        from hcom_cli.tools.codex.turn_ends import failure_since

        return failure_since(record.transcript, record.turn_started_at)

    def is_wakeable(self, event: Event) -> bool:
        return event.moment != "interrupt"

    def can_wake(self, record: SessionRecord) -> bool:
        from hcom_cli.tools.codex.turn_ends import reads_its_queue

        thread = self._thread_on_screen(record)
        return thread is not None and reads_its_queue(thread.rollout)

    def nudge(self, record: SessionRecord, text: str) -> bool:
        import subprocess

        from hcom_cli.tools.codex.threads import lone_thread

        if not (thread := lone_thread(record.host or record.pid)):
            return False
        command = ["codex", "queue", "--thread", thread.id, "--message", text]
        try:
            subprocess.run(command, stdout=subprocess.DEVNULL, check=True, timeout=60)
        except (OSError, subprocess.SubprocessError):
            return False
        return True

    def _thread_on_screen(self, record: SessionRecord) -> Thread | None:
        from hcom_cli.tools.codex.threads import recent_lone_thread

        return recent_lone_thread(record.host or record.pid, self.settings_path().parent, record.heard_at)


ADAPTER = Codex()
