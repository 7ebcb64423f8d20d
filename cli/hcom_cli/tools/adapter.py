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

    # --- Launching

    launches_with_mcp = False

    def launch_arguments(self, own: list[str]) -> list[str]:
        """The tool's arguments, given those that the user typed."""
        return own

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

    def shell_output(self, event: Event) -> str:
        """What the shell command of an after_tool event printed. Needed only without `session_variables`."""
        return ""

    def another_session_follows(self, event: Event, record: SessionRecord) -> bool:
        """At a session's end: whether its process goes on as the same agent."""
        return event.text("reason") in ("clear", "resume")

    # --- Answering a hook

    # Whether a prompt that is cancelled stays in the model's context, with the mail that it carried.
    keeps_cancelled_prompt = False
    # Whether an end of turn that the transcript marks proves that the model has kept that turn's prompt.
    marks_only_kept_turns = False

    def moment_of(self, event: Event) -> Moment | None:
        return self.moments.get(event.name)

    def turn_was_discarded(self, event: Event) -> bool:
        """Whether the event ends a turn that the tool throws away, with any mail in it."""
        return False

    def can_show(self, event: Event) -> bool:
        """Whether text from this hook would reach the model."""
        return not self.turn_was_discarded(event)

    def showing(self, event: Event, text: str) -> dict[str, Any]:
        """The answer that puts text before the model. At the end of a turn, that makes the turn go on."""
        if event.moment == "turn_end":
            return {"decision": "block", "reason": text}
        return {"hookSpecificOutput": {"hookEventName": event.name, "additionalContext": text}}

    def refusing(self, event: Event, reason: str) -> dict[str, Any]:
        """The answer that refuses a tool call."""
        decision = {"permissionDecision": "deny", "permissionDecisionReason": reason}
        return {"hookSpecificOutput": {"hookEventName": event.name, **decision}}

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
    wakeable_at_launch = False

    def is_wakeable(self, event: Event) -> bool:
        return self.woken_by is not None

    def wake_from_hook(self, text: str) -> int:
        """Ends a waiting hook so that a turn starts. Returns the hook's exit code."""
        raise NotImplementedError

    def nudge(self, record: SessionRecord, text: str) -> bool:
        """Starts a turn with this prompt. Returns whether the tool took it."""
        raise NotImplementedError

    def idle_since(self, record: SessionRecord) -> float:
        """When the tool last went idle by its own account, outside hooks and transcript; 0 if it gives none."""
        return 0


def folder_from(variable: str, below_home: str) -> Path:
    """The folder that an environment variable names, else one in the user's home."""
    from pathlib import Path

    return Path(os.environ.get(variable) or Path.home() / below_home)
