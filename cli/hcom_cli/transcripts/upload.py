"""Uploading what a session did while it was joined, to the server that it joined. Nothing else is sent.

Each round measures the file, then asks the server whether the stay still lasts, and only then sends, up to that size.
"""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from hcom_cli.client import Client, agent_path
from hcom_cli.errors import CliError
from hcom_cli.sessions.files import RECORDS, file_for
from hcom_cli.sessions.stays import last_restore, server_id, server_of
from hcom_cli.shared import state
from hcom_cli.transcripts.bindings import Binding, agents_with_transcripts, editing, measure

if TYPE_CHECKING:
    from hcom_cli.shared.wire.agents import ShareJSON
    from hcom_cli.transcripts.entries import Entry

_WITHHELD_STEPS_KEPT = 200
_FIRST_LINE_BYTES = 65_536
_FIELDS_WITHOUT_CONTENT = {"exchange", "key", "kind", "timestamp"}


def upload_transcripts(client: Client, *agents: str | None) -> int:
    """Brings these agents' transcripts up to date. Returns how many credentials the server masked."""
    return sum(_upload_agent(client, agent) for agent in agents_meant(agents_with_transcripts(), *agents))


def upload_all_transcripts(client: Client) -> int:
    """For a command that reads every agent's work."""
    return sum(_upload_agent(client, agent) for agent in agents_with_transcripts())


def agents_meant(local_names: list[str], *typed: str | None) -> list[str]:
    """Those of this machine's agents that the typed names may mean: `luna` is luna, or failing that `api-luna`."""
    meant = []
    for name in (name.strip().lower().lstrip("@=").partition(":")[0] for name in typed if name):
        meant += [name] if name in local_names else [local for local in local_names if local.endswith(f"-{name}")]
    return list(dict.fromkeys(meant))


def _upload_agent(client: Client, agent: str) -> int:
    masked = 0
    with state.locked(f"transcript-{agent}"):
        with editing(agent) as bindings:
            for binding in bindings:
                measure(binding)
            bindings[:] = [one for one in bindings if one["is_open"] or (one["size"] and Path(one["path"]).is_file())]
        for binding in bindings:
            if server_of(binding["stay"]) == server_id(client):
                try:
                    masked += _upload(client, agent, binding)
                except CliError as error:
                    # A token for one agent cannot upload another's.
                    if error.code != "forbidden":
                        raise
    return masked


def _upload(client: Client, agent: str, binding: Binding) -> int:
    _start_over_after_restore(client, agent, binding)
    share = _ask_what_to_send(client, agent, binding)
    is_within_stay = share["stay_lasts"] or binding["stay_outlasted"]
    if is_within_stay:
        binding["shared_until"] = binding["measured_at"]
    masked = _send_ranges(client, agent, binding, share["ranges"])
    if binding["is_open"] and is_within_stay:
        return masked
    with editing(agent) as bindings:
        current = next(one for one in bindings if one["key"] == binding["key"])
        # The session may have ended the stay itself during this round. If so, its last lines are still to come.
        if current["stay_outlasted"] == binding["stay_outlasted"]:
            bindings.remove(current)
            return masked
    return masked + _upload(client, agent, current)


def _start_over_after_restore(client: Client, agent: str, binding: Binding) -> None:
    """An older backup lacks what was sent since, and may no longer know which parts of the past were kept back."""
    if (restored_at := last_restore(client)) != binding.get("restored_at", restored_at):
        binding["cursor"], binding["with_past"] = None, False
    if restored_at != binding.get("restored_at"):
        binding["restored_at"] = restored_at
        _save_progress(agent, binding)


def _ask_what_to_send(client: Client, agent: str, binding: Binding) -> ShareJSON:
    question = {
        "key": binding["key"],
        "stay": binding["stay"],
        "session": _digest_of_session(Path(binding["path"])),
        "joined_at": binding["joined_at"],
        "size": binding["size"],
        "with_past": binding["with_past"],
        "stay_outlasted": binding["stay_outlasted"],
    }
    try:
        share: ShareJSON = client.post(agent_path(agent, "shares/"), question)
    except CliError as error:
        if error.code != "unknown_agent":
            raise
        return {"stay_lasts": False, "ranges": []}
    return share


def _digest_of_session(path: Path) -> str:
    """The same when the file grows or moves, and different when its name is used for another session."""
    from hashlib import sha256

    first_line = b""
    with suppress(FileNotFoundError), path.open("rb") as file:
        first_line = file.readline(_FIRST_LINE_BYTES).strip()
    return sha256(path.name.encode(errors="replace") + b"\n" + first_line).hexdigest()


def _send_ranges(client: Client, agent: str, binding: Binding, ranges: list[list[int]]) -> int:
    """The last range is this binding's own. Any others were shared under earlier names, at times that are not known."""
    # A file that is one JSON document is written anew each time, so its past can be cut off only by time.
    is_cut_by_time = binding["path"].endswith(".json") and any(start for start, _ in ranges)
    since = binding["shared_from"] if is_cut_by_time else 0
    masked = 0
    for number, (start, end) in enumerate(ranges, 1):
        is_own = number == len(ranges)
        if start:
            _pass_over(agent, binding, start, binding["shared_from"] if is_own else None)
        until = binding["shared_until"] if is_own else None
        masked += _send(client, agent, binding, min(end, binding["size"]), since, until)
    return masked


def _pass_over(agent: str, binding: Binding, end: int, until: float | None) -> None:
    """What is not shared is read all the same, because a reader carries state from line to line."""
    from hcom_cli.transcripts.session_file import read_new

    for entries, cursor in read_new(binding["tool"], binding["path"], binding["cursor"], end, until):
        steps = [_step_of(entry) for entry in entries if entry.keys() - _FIELDS_WITHOUT_CONTENT]
        binding["cursor"], binding["withheld"] = cursor, [*binding["withheld"], *steps][-_WITHHELD_STEPS_KEPT:]
        _save_progress(agent, binding)


def _send(client: Client, agent: str, binding: Binding, end: int, since: float, until: float | None) -> int:
    from hcom_cli.transcripts.encrypted import withhold_encrypted_files
    from hcom_cli.transcripts.entries import seconds_of
    from hcom_cli.transcripts.session_file import read_new

    masked, directory = 0, state.read_json(file_for(RECORDS, agent)).get("directory", "")
    for entries, cursor in read_new(binding["tool"], binding["path"], binding["cursor"], end, until):
        recent = (entry for entry in entries if not since or seconds_of(dict(entry)) >= since)
        if shared := [entry for entry in recent if _step_of(entry) not in binding["withheld"]]:
            withhold_encrypted_files(shared, directory)
            masked += client.upload_transcript(agent, {"entries": shared, "share": binding["key"]})["masked"]
        binding["cursor"] = cursor
        _save_progress(agent, binding)
    return masked


def _step_of(entry: Entry) -> str:
    return f"{entry['exchange']} {entry['key']}"


def _save_progress(agent: str, binding: Binding) -> None:
    with editing(agent) as bindings:
        for stored in bindings:
            if stored["key"] == binding["key"]:
                stored["cursor"], stored["withheld"] = binding["cursor"], binding["withheld"]
                stored["shared_until"], stored["with_past"] = binding["shared_until"], binding["with_past"]
                stored["restored_at"] = binding["restored_at"]
