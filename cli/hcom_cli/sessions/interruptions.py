"""Finds out that a turn has ended when no hook said so: after Esc, or after an API error."""

import time

from hcom_cli.sessions.record import SessionRecord
from hcom_cli.transcripts.session_file import last_turn_end

# With no hook and nothing new in the transcript for this long, a turn is taken to be over.
SILENCE_SECONDS = 15 * 60


def is_marked_as_ended(record: SessionRecord) -> bool:
    return last_turn_end(record.tool, record.transcript) > record.turn_started_at


def has_gone_quiet(record: SessionRecord, transcript_changed_at: float) -> bool:
    silent = record.status == "active" and time.time() - max(transcript_changed_at, record.heard_at) > SILENCE_SECONDS
    return silent or record.adapter.idle_since(record) > record.turn_started_at
