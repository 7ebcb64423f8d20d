"""Which agent a coding tool's session is, in which stay, and so which agent a command acts as."""

import os

from hcom_cli import tools
from hcom_cli.sessions.files import RECORDS, SESSIONS, file_for, read_all
from hcom_cli.shared import state

# Set by the launcher. Other sessions can inherit it, and HCOM_NAME with it.
LAUNCH_VARIABLE = "HCOM_LAUNCH"
# Set by a worker's runner, which shows the mail itself, so that hooks do nothing.
WORKER_VARIABLE = "HCOM_WORKER"


def agent_of(session_id: str) -> str | None:
    return state.read_json(file_for(SESSIONS, session_id)).get("agent")


def last_stay_of(session_id: str) -> str:
    """Empty for a binding of release 0.1.0, which did not record its server."""
    return str(state.read_json(file_for(SESSIONS, session_id)).get("stay", ""))


def bind(session_id: str, agent: str, stay: str, *, resumed_from: str = "", had_mcp: bool = False) -> None:
    """So that a resume is the same agent, a binding outlasts its session for as long as `resumed_from` exists."""
    binding = {"agent": agent, "stay": stay, "resumed_from": resumed_from, "had_mcp": had_mcp}
    state.write_json(file_for(SESSIONS, session_id), binding)


def had_mcp(session_id: str) -> bool:
    """Whether a session that has ended had our MCP server."""
    return bool(state.read_json(file_for(SESSIONS, session_id)).get("had_mcp"))


def follow_move(old_session: str, new_session: str) -> None:
    if old_session and (agent := agent_of(old_session)) and not agent_of(new_session):
        bind(new_session, agent, last_stay_of(old_session))


def unbind(session_id: str) -> None:
    state.remove(file_for(SESSIONS, session_id))


def unbind_agent(agent: str, stay: str | None) -> None:
    """The sessions of one stay, or with None all that have this name."""
    for file, binding in read_all(SESSIONS).items():
        if binding["agent"] == agent and stay in (None, binding.get("stay", stay)):
            state.remove(file)


def bound_agents() -> set[str]:
    return {binding["agent"] for binding in read_all(SESSIONS).values()}


def unbind_deleted_sessions() -> None:
    """Coding tools delete old session files, and then nothing can be resumed."""
    for file, binding in read_all(SESSIONS).items():
        if binding.get("resumed_from") and not os.access(binding["resumed_from"], os.F_OK):
            state.remove(file)


def current_sessions() -> list[str]:
    """The ids of the coding tools' sessions that this command runs in, the innermost first."""
    variables = (variable for tool in tools.innermost_first() for variable in tool.session_variables)
    return [session_id for variable in variables if (session_id := os.environ.get(variable))]


def acting_name(given: str | None = None) -> str | None:
    """`given` is the value of --name."""
    bound = next(filter(None, map(agent_of, current_sessions())), None) if given is None else None
    return given or bound or _name_in_environment()


def _name_in_environment() -> str | None:
    """A launcher's HCOM_NAME holds for that launch alone: not once it has left the bus, nor for another session."""
    name, launch_id = os.environ.get("HCOM_NAME", "").strip(), os.environ.get(LAUNCH_VARIABLE, "")
    # A launch's id ends with the name that it set.
    if launch_id.endswith(f":{name}"):
        record, sessions = state.read_json(file_for(RECORDS, name)), current_sessions()
        is_running = record.get("launch_id") == launch_id and record["pid"]
        return name if is_running and (not sessions or record["session_id"] in ("", *sessions)) else None
    return name or None
