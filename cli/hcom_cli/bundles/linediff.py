"""Line differences between texts, by git: difflib takes minutes on a large file with many changes."""

import tempfile
from collections.abc import Mapping
from pathlib import Path

from hcom_cli.bundles.git import PLAIN_DIFF, run_git, split_patch

MASK = "[masked]"


def diff_texts(pairs: Mapping[str, tuple[str, str]]) -> dict[str, str]:
    """The hunks that lead from each old text to its new one; empty where only line endings differ."""
    if not pairs:
        return {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for side, label in enumerate(("old", "new")):
            (folder / label).mkdir()
            for number, texts in enumerate(pairs.values()):
                (folder / label / str(number)).write_bytes(texts[side].replace("\r\n", "\n").encode())
        parts = split_patch(run_git(folder, "diff", "--no-index", "--text", *PLAIN_DIFF, "old", "new"))
    hunks = (parts.get(f"new/{number}", b"").decode(errors="replace").partition("\n@@") for number in range(len(pairs)))
    return {key: "@@" + rest if rest else "" for key, (_, _, rest) in zip(pairs, hunks, strict=True)}


def count_lines(hunks: str) -> dict[str, int]:
    return {"added": hunks.count("\n+"), "removed": hunks.count("\n-")}


def masked_like(saved: str, current: str) -> str:
    """The current text with the saved copy's masks put back, so that a masked line is no change and shows no secret."""
    lines = current.replace("\r\n", "\n").split("\n")
    saved_lines = saved.replace("\r\n", "\n").split("\n")
    known = set(saved_lines)
    unknown = [number for number, line in enumerate(lines) if line not in known]
    start = 0
    for masked in (line for line in saved_lines if MASK in line):
        pieces = masked.split(MASK)
        for index in range(start, len(unknown)):
            if _fits(lines[unknown[index]], pieces):
                lines[unknown[index]], start = masked, index + 1
                break
    return "\n".join(lines)


def _fits(line: str, pieces: list[str]) -> bool:
    """Whether the line is these pieces with something between each two."""
    first, *middle, last = pieces
    if not (line.startswith(first) and line.endswith(last)):
        return False
    between = line[len(first) : len(line) - len(last)]
    # A line of a private key is masked whole, and only such a line may stand for it.
    if not "".join(pieces).strip():
        return len(between) >= 4 and " " not in between and between.isascii()
    return bool(between) and all(piece in between for piece in middle)
