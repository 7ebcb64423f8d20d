"""What differs between the coding tools: what their events mean to us."""

import os

# An event's name in each tool, and the moment that it marks. Every hook imports this table, so it is plain data.
MOMENTS = {
    "claude": {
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
    },
    "codex": {
        "SessionStart": "session_start",
        "UserPromptSubmit": "prompt",
        "PreToolUse": "before_tool",
        "PermissionRequest": "approval",
        "PostToolUse": "after_tool",
        "Stop": "turn_end",
        "Interrupt": "interrupt",
        "SubagentStop": "subagent_end",
        "SessionEnd": "session_end",
    },
    "gemini": {
        "SessionStart": "session_start",
        "BeforeAgent": "prompt",
        "BeforeTool": "before_tool",
        "Notification": "notice",
        "AfterTool": "after_tool",
        "AfterAgent": "turn_end",
        "SessionEnd": "session_end",
    },
}
# What each tool sets in its agent's shell.
SHELL_VARIABLES = {"codex": "CODEX_SESSION_ID", "claude": "CLAUDE_CODE_SESSION_ID", "gemini": "GEMINI_CLI"}
TITLES = {"claude": "Claude Code", "codex": "Codex", "gemini": "Gemini CLI"}


def is_headless_claude() -> bool:
    """True in the hooks of `claude -p`, where a waiting hook would keep the process from ending."""
    driven_by_a_program = os.environ.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk")
    return driven_by_a_program or os.environ.get("CLAUDE_CODE_SESSION_ATTENDED") == "0"
