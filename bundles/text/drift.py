"""Putting into words what a reader's client found when it compared a bundle with its checkout."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from hcom_cli.shared.text.wording import count_text
from hcom_cli.shared.wire.files import FileJSON

# For each state of a file: what follows its line, and how it is counted in the summary.
STATES = {
    "changed": ("changed", "changed"),
    "not_found": ("(not found)", "not found"),
    "new": ("exists here now", "new"),
    "unchanged": ("unchanged", "unchanged"),
    "absent": ("", ""),
    "outside": ("not compared: outside your checkout", "not compared"),
    "sparse": ("not compared: outside your sparse checkout", "not compared"),
    "unreadable": ("not compared: you cannot read it", "not compared"),
    "unknown": ("not compared: the bundle has no hash of it", "not compared"),
}


def drift_text(drift: Mapping[str, Any], files: list[FileJSON]) -> str:
    if not drift["comparable"]:
        return "cannot compare: you are not in the repository or folder that this bundle was made in."
    states = drift.get("files", {})
    counts = Counter(STATES[states[file["path"]]["state"]][1] for file in files if file["path"] in states)
    tally = ", ".join(f"{count} {word}" for word, count in sorted(counts.items()) if word)
    return " ".join(filter(None, [_position_text(drift), f"Files: {tally}." if tally else ""])) or "none."


def state_text(state: Mapping[str, Any]) -> str:
    if state["state"] != "changed" or "added" not in state:
        return STATES[state["state"]][0]
    added, removed = state["added"], state.get("removed", 0)
    return f"changed (+{added} -{removed} lines)" if added or removed else "changed (in a masked value or line ending)"


def _position_text(drift: Mapping[str, Any]) -> str:
    if "has_commit" not in drift:
        return ""
    counts = [(drift.get(side, 0), side) for side in ("ahead", "behind")]
    distance = " and ".join(f"{count_text(count, 'commit')} {side}" for count, side in counts if count)
    if drift["has_commit"]:
        return f"you are {distance}." if distance else "you are at the same commit."
    return f"you are {distance}; your clone lacks its commit." if distance else "your clone lacks its commit."
