"""The ways in which a turn ends, also when no hook says so: after Esc, or after an API error."""

from __future__ import annotations

from contextlib import suppress

from hcom_cli.sessions import receipts
from hcom_cli.shared.text.notices import MAIL_WAITS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hcom_cli.sessions.record import SessionRecord

# With no hook and nothing new in the transcript for this long, a turn is taken to be over.
SILENCE_SECONDS = 15 * 60


def end_turn(record: SessionRecord, context: str, failure: str = "") -> None:
    """Mail that the model has not answered is set aside. Waking for it at once would undo Esc, or fail again."""
    record.set_aside += receipts.take_back(record)
    if failure:
        record.failures += record.status != "failed"
        record.set_status("failed", "error", failure)
    else:
        record.set_status("listening", MAIL_WAITS if record.set_aside else context)


def end_turn_if_marked(record: SessionRecord) -> None:
    """By the transcript, in which an error can come after the turn's last hook."""
    from hcom_cli.transcripts.session_file import last_turn_end

    with suppress(OSError):  # The file appears with the first prompt.
        if record.status != "failed" and last_turn_end(record.tool, record.transcript) > record.turn_started_at:
            failure = record.adapter.turn_failure(record)
            if failure or record.is_in_turn:
                end_turn(record, "interrupted", failure)


def end_turn_if_idle(record: SessionRecord, silent_seconds: float = 0) -> None:
    if (
        record.status == "active"
        and record.is_in_turn
        and (cause := record.adapter.why_stalled(record, silent_seconds))
    ):
        record.set_status("blocked", "stalled", cause)
    is_silent = record.status == "active" and silent_seconds > SILENCE_SECONDS
    if record.is_in_turn and (is_silent or record.adapter.idle_since(record) > record.turn_started_at):
        end_turn(record, "interrupted")
