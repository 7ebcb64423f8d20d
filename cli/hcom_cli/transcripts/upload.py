"""Uploading what is new in an agent's transcript."""

import hashlib
from pathlib import Path

from hcom_cli.client import Client, agent_path
from hcom_cli.errors import CliError
from hcom_cli.shared import state


def _binding(agent: str) -> str:
    return f"transcripts/{state.file_name(agent.lower())}.json"


def bind_transcript(client: Client, agent: str, tool: str, path: str) -> None:
    """Make this file the agent's transcript. Its exchanges follow those that the agent has already."""
    if state.read_json(_binding(agent)).get("path") == path:
        return
    sync_transcript(client, agent)
    with state.locked(f"transcript-{agent.lower()}"):
        state.write_json(_binding(agent), {"tool": tool, "path": path})


def bound_transcript(agent: str) -> str | None:
    return state.read_json(_binding(agent)).get("path")


def sync_transcript(client: Client, agent: str, *, wait: bool = True) -> int:
    """Returns how many credentials the server masked. Without `wait`, leaves the work to a process already at it."""
    if not (path := bound_transcript(agent)):
        return 0
    # A cursor says what one store has, and the token tells stores apart.
    store = hashlib.sha256(str(client.token).encode()).hexdigest()[:16]
    masked = 0
    with state.locked(f"transcript-{agent.lower()}", wait=wait) as is_ours:
        binding = state.read_json(_binding(agent))
        if not is_ours or binding.get("path") != path or not Path(path).is_file():
            return 0
        from hcom_cli.transcripts.session_file import read_new

        known = binding.get("cursor") if binding.get("store") == store else None
        for entries, cursor in read_new(binding["tool"], path, known):
            if entries:
                stored = client.post(agent_path(agent, "transcript/"), {"entries": entries})
                masked += stored["masked"]
                if stored["outlived_agent"]:
                    state.remove(_binding(agent))
                    break
            state.write_json(_binding(agent), {**binding, "store": store, "cursor": cursor})
    return masked


def sync_transcripts(client: Client, name: str | None = None) -> int:
    """Bring up to date the agents that a typed name may mean (`luna` may be `api-luna`), or all on this machine."""
    wanted = (name or "").lower().lstrip("@").partition(":")[0]
    bound = [file.stem for file in Path(state.state_dir()).glob("transcripts/*.json")]
    masked = 0
    for agent in [agent for agent in bound if not wanted or agent == wanted or agent.endswith(f"-{wanted}")]:
        try:
            masked += sync_transcript(client, agent)
        except CliError as error:
            # The binding was made for another server, or this token is for another agent.
            if error.code not in ("unknown_agent", "forbidden"):
                raise
    return masked


def upload_transcripts(client: Client, *agents: str | None) -> int:
    """Brings these agents' transcripts up to date. Returns how many credentials the server masked."""
    return sum(sync_transcripts(client, agent) for agent in agents if agent)


def upload_all_transcripts(client: Client) -> int:
    """For a command that reads every agent's work."""
    return sync_transcripts(client)
