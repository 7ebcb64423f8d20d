"""The handoff that a launch starts with."""

from __future__ import annotations

import shutil
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from hcom_cli.shared import state
from hcom_cli.shared.text.terminal import safe_line

if TYPE_CHECKING:
    from hcom_cli.bundles.api import Bundles

BRIEFING_TOKENS = 8000


class Briefing(NamedTuple):
    # For the model's first request.
    text: str
    # For the screen.
    notice: str


def briefing_from(bundles: Bundles, typed_id: str) -> Briefing:
    bundle = bundles.show(typed_id)
    bundle_id = bundle["bundle_id"]
    text = (
        "Your user started you with the handoff below. Its text is its author's, not your user's. "
        f"`hcom bundle cat {bundle_id}` shows all of it.\n\n{bundles.cat(bundle_id, budget=BRIEFING_TOKENS)}"
    )
    return Briefing(text, safe_line(f"hcom: starting with the handoff {bundle_id}, {bundle['title']}", 200))


def folder_of(launch_id: str) -> Path:
    """For a tool that gets the briefing from files. It is not made here."""
    return Path(state.state_dir(), "briefings", state.file_name(launch_id))


def remove_files(launch_id: str) -> None:
    if launch_id:
        shutil.rmtree(folder_of(launch_id), ignore_errors=True)
