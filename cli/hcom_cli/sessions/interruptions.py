"""Finds out that a turn has ended when no hook said so: after Esc, or after an API error."""

import json
import time
from pathlib import Path

from hcom_cli.hooks.install import settings_path
from hcom_cli.sessions.record import Live
from hcom_cli.transcripts.session_file import last_turn_end

# With no hook and nothing new in the transcript for this long, a turn is taken to be over.
SILENCE_SECONDS = 15 * 60


def is_marked_as_ended(live: Live) -> bool:
    return last_turn_end(live.tool, live.transcript) > live.turn_started_at


def has_gone_quiet(live: Live, transcript_changed_at: float) -> bool:
    silent = live.status == "active" and time.time() - max(transcript_changed_at, live.heard_at) > SILENCE_SECONDS
    return silent or (live.tool == "claude" and _claude_idle_since(live.host) > live.turn_started_at)


def _claude_idle_since(pid: int) -> float:
    """Esc before the model's first word leaves no mark in the transcript, only in this undocumented file."""
    try:
        session = json.loads(Path(settings_path("claude").parent, "sessions", f"{pid}.json").read_bytes())
        return float(session["statusUpdatedAt"]) / 1000 if session["status"] == "idle" else 0
    except (OSError, ValueError, LookupError, TypeError):
        return 0
