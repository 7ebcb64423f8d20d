"""Line differences between texts, by git: difflib takes minutes on a large file with many changes."""

import re
import tempfile
from collections.abc import Mapping
from pathlib import Path

from hcom_cli.bundles.git import PLAIN_DIFF, run_git, split_patch

_HUNK_HEADER = re.compile(r"(?m)^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@")


def diff_texts(pairs: Mapping[str, tuple[str, str]], *options: str) -> dict[str, str]:
    """The hunks that lead from each old text to its new one; empty where only line endings differ."""
    if not pairs:
        return {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for side, label in enumerate(("old", "new")):
            (folder / label).mkdir()
            for number, texts in enumerate(pairs.values()):
                (folder / label / str(number)).write_bytes(texts[side].replace("\r\n", "\n").encode())
        parts = split_patch(run_git(folder, "diff", "--no-index", "--text", *PLAIN_DIFF, *options, "old", "new"))
    hunks = (parts.get(f"new/{number}", b"").decode(errors="replace").partition("\n@@") for number in range(len(pairs)))
    return {key: "@@" + rest if rest else "" for key, (_, _, rest) in zip(pairs, hunks, strict=True)}


def count_lines(hunks: str) -> dict[str, int]:
    return {"added": hunks.count("\n+"), "removed": hunks.count("\n-")}


def changed_ranges(old: str, new: str) -> list[tuple[range, range]]:
    """For each run of lines that differs, its numbers in the old text and in the new, from 0."""
    hunks = diff_texts({"": (old, new)}, "-U0", "--inter-hunk-context=0")[""]
    return [(_lines(*header[:2]), _lines(*header[2:])) for header in _HUNK_HEADER.findall(hunks)]


def _lines(first: str, count: str) -> range:
    """An empty run is numbered by the line before it."""
    start = int(first) if count == "0" else int(first) - 1
    return range(start, start + int(count or 1))
