"""Which agent a coding tool's session is, and so which agent a command acts as."""

import os

from hcom_cli.shared import state

# A Codex subagent has a thread id of its own beside its parent's session id.
_SESSION_VARIABLES = ("CODEX_THREAD_ID", "CODEX_SESSION_ID", "CLAUDE_CODE_SESSION_ID")


def _binding(session_id: str) -> str:
    return f"sessions/{state.file_name(session_id)}.json"


def agent_of(session_id: str) -> str | None:
    return state.read_json(_binding(session_id)).get("agent")


def bind(session_id: str, agent: str) -> None:
    """The binding outlasts the agent's stop, so that a resumed session is the same agent."""
    state.write_json(_binding(session_id), {"agent": agent})


def unbind(session_id: str) -> None:
    state.remove(_binding(session_id))


def current_sessions() -> list[str]:
    """The ids of the coding tools' sessions that this command runs in, the innermost first."""
    return [session_id for variable in _SESSION_VARIABLES if (session_id := os.environ.get(variable))]


def acting_name(given: str | None = None) -> str | None:
    """`given` is the value of --name."""
    bound = next(filter(None, map(agent_of, current_sessions())), None) if given is None else None
    return given or bound or os.environ.get("HCOM_NAME", "").strip() or None
