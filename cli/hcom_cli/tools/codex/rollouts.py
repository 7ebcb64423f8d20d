"""The files of one Codex thread.

Going back to an earlier prompt starts another, rollout-TIME-THREAD_ID.jsonl. It repeats nothing: its `history_base`
says which file it goes on from, and at which byte.
"""

import re
from pathlib import Path

_LATER_FILE = re.compile(r"rollout-.*-([0-9a-f-]{36})_[0-9a-f-]{36}")


def earlier_rollouts(path: Path) -> list[Path]:
    """Oldest first. The folders are year/month/day."""
    if not (later := _LATER_FILE.fullmatch(path.stem)):
        return []
    pattern = f"rollout-*-{later[1]}*.jsonl"
    files = {*path.parent.glob(pattern), *path.parent.parent.parent.parent.glob(f"2???/??/??/{pattern}")}
    return sorted((file for file in files if id_of(file) < id_of(path)), key=id_of)


def id_of(path: Path) -> str:
    """Ids start with the time in UTC, where the name has local time."""
    return path.stem[-36:]
