"""The diff that a person reads before allowing an edit. It is made here, so that whole files stay on this machine."""

from collections.abc import Sequence
from typing import TypedDict

from hcom_cli.bundles.linediff import diff_texts
from hcom_cli.shared.text.terminal import exact_line


class Edit(TypedDict):
    path: str
    # None for a new file.
    old_text: str | None
    new_text: str


def diff_of_edits(edits: Sequence[Edit]) -> str:
    pairs = {str(number): (_kept(edit["old_text"] or ""), _kept(edit["new_text"])) for number, edit in enumerate(edits)}
    parts = []
    for edit, hunks in zip(edits, diff_texts(pairs).values(), strict=True):
        path = exact_line(edit["path"])
        parts.append(f"--- {'/dev/null' if edit['old_text'] is None else path}\n+++ {path}\n{hunks}")
    return "".join(parts)


def _kept(text: str) -> str:
    """`diff_texts` would pass over a change of line endings."""
    return text.replace("\r", "\\x0d")
