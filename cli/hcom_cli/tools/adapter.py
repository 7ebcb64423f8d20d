"""What hcom asks of a coding tool. The defaults are the hook protocol that the tools have in common.

A hook of a session that has not joined imports its tool's adapter, so an adapter imports anything heavy late. Even
`typing` is too slow for that hook, so TYPE_CHECKING is spelled out.
"""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from pathlib import Path
    from typing import Any, Literal

    from hcom_cli.hooks.dialogs import Dialog
    from hcom_cli.hooks.event import Event, Moment
    from hcom_cli.sessions.record import SessionRecord


class Adapter:
    # The folder's name, which is also the tool's command.
    name: str
    title: str

    # --- Installing hooks

    # The events that get a hook, and the moment that each marks.
    moments: Mapping[str, Moment]
    # A pattern for the tool calls that may run hcom or start a subagent.
    watched_calls: str
    # What the user is told while `awaits_trust`.
    trust_notice = ""

    def settings_path(self) -> Path:
        """The JSON file whose "hooks" member holds the user's hooks."""
        raise NotImplementedError

    def hook_entries(self, event_name: str, command: str, seconds: int) -> list[dict[str, Any]]:
        return [{"type": "command", "command": command, "timeout": seconds}]

    def awaits_trust(self) -> bool:
        """Whether the tool skips our hooks until its user has agreed to them."""
        return False

    def remove_extras(self) -> None:
        """Takes out what a launch has added to the tool's settings, apart from the hooks."""

    # --- Launching. `own` are the arguments that the user typed.

    # Whether a launch is refused without the MCP SDK.
    launches_with_mcp = False

    def starts_session(self, own: list[str]) -> bool:
        """False for a subcommand or flag that opens no session. The tool is then run as it is, as no agent."""
        return True

    def resumed_session(self, own: list[str]) -> str | None:
        """The id of the session to resume, "" if the tool will choose one, or None for a new session."""
        return None

    def why_hooks_are_off(self, own: list[str]) -> str:
        """The cause and its remedy, if the tool is known to skip our hooks in the working folder."""
        return ""

    def launch_arguments(self, own: list[str], *, has_handoff: bool = False) -> list[str]:
        """The tool's arguments. Unless a hook can wake it, they must make it start work on a handoff."""
        return own

    def briefing_arguments(self, briefing: str, folder: Path) -> list[str]:
        """For a tool that cuts a hook's text short: arguments that carry it another way, by files in `folder`."""
        return []

    def has_mcp(self, arguments: list[str]) -> bool:
        """Whether these arguments, from `launch_arguments`, give the session our MCP server."""
        return self.launches_with_mcp

    def launch_notices(self, arguments: list[str]) -> list[str]:
        """What the user should know of a launch with these arguments, from `launch_arguments`."""
        return []

    # --- Telling sessions apart

    # Set in the agent's shell, whatever its value.
    shell_variable: str
    # The session's id in the agent's shell, and in an MCP call's `_meta`. A subagent's own id comes first.
    session_variables: tuple[str, ...] = ()
    mcp_session_keys: tuple[str, ...] = ()
    # Where a shell has two tools' variables, the higher is taken to be running inside the other.
    precedence = 0
    # Whether one process may run the hooks of several terminals, unless the launcher started it.
    may_share_process = False
    # The key in an MCP call's `_meta` of the id that its before_tool hook saw, where subagents share one session.
    mcp_call_key = ""
    # The most of a command's or an MCP call's output that reaches the model whole, with room for a hook's text.
    result_bytes = 24_000
    # How the names of our MCP tools start.
    mcp_prefix = "mcp__hcom__"

    def mcp_sessions(self, meta: Mapping[str, Any]) -> list[str]:
        """The ids of the sessions that an MCP call with this `_meta` comes from, a subagent's first."""
        return [meta[key] for key in self.mcp_session_keys if isinstance(meta.get(key), str)]

    def is_sandboxed(self) -> bool:
        """Whether this command runs in the tool's sandbox."""
        return False

    def shell_output(self, event: Event) -> str:
        """What the shell command of an after_tool event printed. Needed only without `session_variables`."""
        return ""

    def another_session_follows(self, event: Event, record: SessionRecord) -> bool:
        """At a session's end: whether its process goes on as the same agent."""
        return event.text("reason") in ("clear", "resume")

    def moved_from(self, event: Event) -> str:
        """At a session's start: the id of a session that has ended in order to go on as this one."""
        return ""

    def session_on_screen(self, record: SessionRecord) -> str | None:
        """For a tool that changes sessions with no hook. The watcher asks four times a second."""
        return None

    def is_off_screen(self, event: Event, record: SessionRecord) -> bool:
        """Whether the event is of a session that the user is not looking at. Such a session gets no mail."""
        return False

    def context_mark(self, event: Event) -> str:
        """Changes when the model has lost what it was told at the start, so that it gets the primer again."""
        return event.session_id

    # --- Answering a hook

    def moment_of(self, event: Event) -> Moment | None:
        return self.moments.get(event.name)

    def turn_was_discarded(self, event: Event) -> bool:
        """Whether the event ends a turn that the tool throws away, with any mail in it."""
        return False

    def can_show(self, event: Event) -> bool:
        """Whether text from this hook would reach the model."""
        return not self.turn_was_discarded(event)

    def proves_receipt(self, event: Event, shown_at: Moment) -> bool:
        """Whether the event proves that the model has had, and keeps, what a hook showed at an earlier moment.

        Only then is mail confirmed. After a tool call, the next may be of the same reply, and so proves nothing.
        """
        if event.moment in ("before_tool", "approval", "after_tool"):
            return shown_at != "after_tool"
        if event.moment == "subagent_end":
            return bool(event.text("last_assistant_message"))
        return event.moment == "turn_end" and not self.turn_was_discarded(event)

    def showing(self, event: Event, text: str) -> dict[str, Any]:
        """The answer that puts text before the model. At the end of a turn, that makes the turn go on."""
        if event.moment == "turn_end":
            return {"decision": "block", "reason": text}
        return {"hookSpecificOutput": {"hookEventName": event.name, "additionalContext": text}}

    def refusing(self, event: Event, reason: str) -> dict[str, Any]:
        """The answer that refuses a tool call."""
        decision = {"permissionDecision": "deny", "permissionDecisionReason": reason}
        return {"hookSpecificOutput": {"hookEventName": event.name, **decision}}

    # --- Status

    def activity_in(self, event: Event) -> str:
        """What a tool call does: its command, else its name and what it is aimed at."""
        aims = (event.text("tool_input", key) for key in ("file_path", "pattern", "url", "description"))
        return event.command or f"{event.text('tool_name')} {next(filter(None, aims), '')}".strip()

    def question_in(self, event: Event) -> str:
        """What the dialog of an approval asks."""
        arguments = event.payload.get("tool_input")
        questions = arguments.get("questions") if isinstance(arguments, dict) else None
        if isinstance(questions, list):
            return " ".join(str(one.get("question", "")) for one in questions if isinstance(one, dict))
        plan = event.text("tool_input", "plan")
        return f"Approve this plan? {plan}" if plan else self.activity_in(event)

    def dialog_in(self, event: Event) -> Dialog | None:
        """For an approval's `--wait` hook: its dialog, if that is on screen and stays usable while the hook waits."""
        return None

    def busy_since(self, record: SessionRecord) -> float:
        """When the tool went back to work by its own account, as after a dialog; 0 if it gives none."""
        return 0

    def failure_in(self, event: Event) -> str:
        """Why the turn of a turn_failed event failed, such as "rate limit"."""
        return event.text("error").replace("_", " ")

    def turn_failure(self, record: SessionRecord) -> str:
        """The same for a tool that has no such hook: why the latest turn failed, if its transcript says that it did."""
        return ""

    def why_stalled(self, record: SessionRecord, silent_seconds: float) -> str:
        """For a dialog that fires no hook: what a turn that has been silent for this long may be waiting for."""
        return ""

    # --- Subagents

    # Whether a subagent's shell and MCP calls carry its id as a session's. If not, it must pass --name.
    subagents_have_sessions = False

    def subagent_behind(self, event: Event, record: SessionRecord) -> tuple[str, str] | None:
        """The id and role of the subagent whose event this is, if it is not the parent's."""
        return (event.text("agent_id"), event.text("agent_type")) if event.text("agent_id") else None

    def finished_subagent(self, event: Event, record: SessionRecord) -> str | None:
        """The id of a subagent that has finished by now. Asked after `subagent_behind`."""
        return event.text("agent_id") if event.moment == "subagent_end" else None

    # --- Waking

    # "hook": `hcom hook TOOL --wait` exits when mail comes. "watcher": the watcher calls `nudge`.
    woken_by: Literal["hook", "watcher"] | None = None

    def is_typed(self, prompt: str) -> bool:
        """False for a prompt from hcom, a hook, a background task or another session."""
        from hcom_cli.shared.text.notices import HCOM_SPEAKS, MAIL_HEADING

        tag = prompt.partition(">")[0].partition(" ")[0] if prompt.startswith("<") else ""
        is_passed_on = tag.endswith(("notification", "message", "channel", "tick", "hook_prompt"))
        return not (is_passed_on or HCOM_SPEAKS in prompt or MAIL_HEADING in prompt)

    def is_wakeable(self, event: Event) -> bool:
        return self.woken_by is not None

    def can_wake(self, record: SessionRecord) -> bool:
        """For what changes with no hook. The watcher asks four times a second while the agent is idle."""
        return True

    def wake_from_hook(self, text: str) -> int:
        """Ends a waiting hook so that a turn starts. Returns the hook's exit code."""
        raise NotImplementedError

    def nudge(self, record: SessionRecord, text: str) -> bool:
        """Starts a turn with this prompt. Returns whether the tool took it. If not, it is asked again later."""
        raise NotImplementedError

    def idle_since(self, record: SessionRecord) -> float:
        """When the tool last went idle by its own account, outside hooks and transcript; 0 if it gives none."""
        return 0


def folder_from(variable: str, below_home: str) -> Path:
    """The folder that an environment variable names, else one in the user's home."""
    from pathlib import Path

    return Path(os.environ.get(variable) or Path.home() / below_home)
