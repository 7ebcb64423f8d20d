"""What each moment of a turn does to an agent's status, and where mail is shown."""

import time

from hcom_cli.hooks.delivery import deliver
from hcom_cli.hooks.event import Event
from hcom_cli.hooks.primer import primer
from hcom_cli.sessions import bus
from hcom_cli.sessions.record import SessionRecord
from hcom_cli.sessions.waking import LONGEST_STREAK
from hcom_cli.shared.text.notices import NUDGE
from hcom_cli.transcripts.bindings import size_of


def follow(event: Event, record: SessionRecord) -> None:
    """The record is brought up to date first, so that it stays true when the server is down."""
    was_dropped = event.moment == "prompt" and record.status == "listening" and bool(record.unanswered)
    _update_record(event, record)
    if event.moment == "session_start":
        _introduce(event, record)
    if was_dropped:
        event.show(record.unanswered)
    can_continue = event.moment == "turn_end" and record.streak < LONGEST_STREAK
    if can_continue and deliver(event, record, record.name):
        record.streak += 1
        record.set_status("active", "mail")
    if not record.reported:
        bus.report(record)
    if event.moment == "after_tool":
        deliver(event, record, record.name)
    if event.moment == "prompt" and not was_dropped and (shown := deliver(event, record, record.name)):
        record.unanswered = "" if event.tool.keeps_cancelled_prompt else shown


def _update_record(event: Event, record: SessionRecord) -> None:
    record.heard_at, record.directory = time.time(), event.text("cwd")
    if (path := event.text("transcript_path")) and path != record.transcript:
        record.transcript, record.transcript_joined_at = path, size_of(path)
    record.set_wakeable(event.tool.is_wakeable(event))
    if event.moment == "prompt" or (event.moment == "before_tool" and record.status == "listening"):
        record.turn_started_at = record.heard_at
    has_answered = event.moment in ("before_tool", "after_tool", "turn_end", "turn_failed")
    if has_answered and not event.tool.turn_was_discarded(event):
        record.unanswered = ""
    match event.moment:
        case "prompt":
            record.streak = record.streak + 1 if NUDGE in event.text("prompt") else 0
            record.nudged = False
            record.set_status("active", "prompt")
        case "before_tool" | "after_tool":
            record.streak = 0
            record.set_status("active", "tool")
        case "approval":
            record.set_status("blocked", "approval")
        case "turn_end" | "turn_failed" | "interrupt" | "idle":
            record.nudged = False
            record.set_status("listening", "idle")


def _introduce(event: Event, record: SessionRecord) -> None:
    event.show(f"{primer(record.name, mcp=record.has_mcp)}\n\n{record.briefing}".strip())
    record.briefing = ""
