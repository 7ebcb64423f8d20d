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

# What Gemini CLI gives as the answer of a turn that an API error ended.
NO_ANSWER = ("", "[no response text]")
# The hook of these tools' dialogs does not say what they ask.
ASKING_TOOLS = ("ask_user", "exit_plan_mode")
# Gemini CLI cuts the end off a result at 64 KB, and with it a hook's text. Of a command's, it cuts the middle.
LONGEST_RESULT_BYTES = 50_000
STALL_SECONDS = 90
# How the prompts begin that Gemini CLI writes by itself. The last is its report to an idle session.
NOT_TYPED = (
    "System: Please continue.",
    "Background execution update:",
    "User steering update:\n<user_input>\n[Background command completed ",
)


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
    watched_calls = "|".join(["run_shell_command", "invoke_agent", "mcp_hcom_.*", *ASKING_TOOLS])
    shell_variable = "GEMINI_CLI"
    mcp_prefix = "mcp_hcom_"

    def settings_path(self) -> Path:
        return folder_from("GEMINI_CLI_HOME", "") / ".gemini" / "settings.json"

    def hook_entries(self, event_name: str, command: str, seconds: int) -> list[dict[str, Any]]:
        """Gemini CLI counts in milliseconds, and shows a hook that has no name by its whole command."""
        return [{"type": "command", "command": command, "timeout": seconds * 1000, "name": "hcom"}]

    def remove_extras(self) -> None:
        from hcom_cli.tools.gemini.launch import remove_extension

        remove_extension(self.settings_path().parent)

    def why_hooks_are_off(self, own: list[str]) -> str:
        from hcom_cli.tools.gemini.settings import why_hooks_are_off

        return why_hooks_are_off(self.settings_path().parent, own)

    def starts_session(self, own: list[str]) -> bool:
        from hcom_cli.tools.gemini import command_line

        return command_line.read(own).starts_session

    def resumed_session(self, own: list[str]) -> str | None:
        from hcom_cli.tools.gemini import command_line

        return command_line.read(own).resumed_session

    def launch_arguments(self, own: list[str], *, has_handoff: bool = False) -> list[str]:
        from hcom_cli.tools.gemini.launch import gemini_arguments

        return gemini_arguments(self.settings_path().parent, own, has_handoff=has_handoff)

    def has_mcp(self, arguments: list[str]) -> bool:
        from hcom_cli.tools.gemini.launch import has_mcp

        return has_mcp(arguments)

    def launch_notices(self, arguments: list[str]) -> list[str]:
        from hcom_cli.tools.gemini.launch import notices

        return notices(self.settings_path().parent, arguments)

    def mcp_sessions(self, meta: Mapping[str, Any]) -> list[str]:
        """A call does not say whose it is, but the server is a child of the process that runs the session's hooks."""
        from hcom_cli.sessions.record import all_records

        for record in all_records():
            if record.tool == self.name and record.host == os.getppid():
                return [_subagent_id(record), record.session_id] if record.delegated else [record.session_id]
        return []

    def context_mark(self, event: Event) -> str:
        """Compression leaves the session's id as it was, and has no hook for when it is done."""
        from hcom_cli.tools.gemini.turn_ends import place_of_last_summary

        return f"{event.session_id}:{place_of_last_summary(event.text('transcript_path'))}"

    def is_typed(self, prompt: str) -> bool:
        return super().is_typed(prompt) and not prompt.startswith(NOT_TYPED)

    def shell_output(self, event: Event) -> str:
        return event.text("tool_response", "llmContent")

    def moment_of(self, event: Event) -> Moment | None:
        moment = super().moment_of(event)
        if event.text("notification_type") == "ToolPermission":
            return None if event.text("details", "type") in ASKING_TOOLS else "approval"
        return "approval" if moment == "before_tool" and event.text("tool_name") in ASKING_TOOLS else moment

    def question_in(self, event: Event) -> str:
        if event.text("tool_name") == "exit_plan_mode":
            return f"Approve this plan? {event.text('tool_input', 'plan_filename')}".strip()
        parts = ("command", "toolDisplayName", "prompt", "title")
        return next(filter(None, (event.text("details", part) for part in parts)), "") or super().question_in(event)

    def turn_failure(self, record: SessionRecord) -> str:
        from hcom_cli.tools.gemini.turn_ends import failure_since

        return failure_since(record.transcript, record.turn_started_at)

    def why_stalled(self, record: SessionRecord, silent_seconds: float) -> str:
        """The dialog at a usage limit fires no hook, and the error is written only once it has been answered."""
        from hcom_cli.tools.gemini.turn_ends import lacks_last_answer

        is_stalled = silent_seconds > STALL_SECONDS and lacks_last_answer(record.transcript)
        return "the model does not answer: a dialog about a rate limit may be open" if is_stalled else ""

    def turn_was_discarded(self, event: Event) -> bool:
        if event.moment != "turn_end":
            return False
        from hcom_cli.tools.gemini.turn_ends import lacks_last_answer

        return event.text("prompt_response").strip() in NO_ANSWER or lacks_last_answer(event.text("transcript_path"))

    def can_show(self, event: Event) -> bool:
        """A session's start is dropped after /clear, and comes too late for a prompt that was given at launch."""
        if event.moment == "after_tool":
            return _keeps_hook_text(event)
        return event.moment != "session_start" and super().can_show(event)

    def proves_receipt(self, event: Event, shown_at: Moment) -> bool:
        """Esc takes a whole turn out of the context, so only its end proves anything."""
        ends_subagent = event.moment == "after_tool" and event.text("tool_name") == "complete_task"
        return ends_subagent or (event.moment == "turn_end" and not self.turn_was_discarded(event))

    def showing(self, event: Event, text: str) -> dict[str, Any]:
        from hcom_cli.tools.gemini.escapes import with_legend

        return super().showing(event, text if event.moment == "turn_end" else with_legend(text))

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
            return _subagent_id(record), record.delegated[-1]
        return None

    def finished_subagent(self, event: Event, record: SessionRecord) -> str | None:
        return None if record.delegated else _subagent_id(record)


def _subagent_id(record: SessionRecord) -> str:
    """Gemini CLI gives its subagents no ids, so this one stands for whichever of the agent's is running."""
    return f"delegate-of-{record.name}"


def _keeps_hook_text(after_tool: Event) -> bool:
    """A hook's text goes at the end of the call's result, which the model does not always get."""
    response, tool = after_tool.payload.get("tool_response"), after_tool.text("tool_name")
    if tool == "complete_task" or (isinstance(response, dict) and response.get("error")):
        return False
    size = len(str(response.get("llmContent")).encode(errors="replace")) if isinstance(response, dict) else 0
    return tool == "run_shell_command" or size <= LONGEST_RESULT_BYTES


ADAPTER = GeminiCli()
