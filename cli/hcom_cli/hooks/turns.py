"""What each moment of a turn does to an agent's status, and where mail is shown."""

import os
import time

from hcom_cli.hooks.delivery import deliver
from hcom_cli.hooks.event import Event
from hcom_cli.hooks.primer import primer
from hcom_cli.sessions import bus, receipts
from hcom_cli.sessions.interruptions import end_turn, end_turn_if_idle, end_turn_if_marked
from hcom_cli.sessions.record import LAUNCHING, SessionRecord
from hcom_cli.sessions.waking import LONGEST_STREAK
from hcom_cli.shared.text.notices import HCOM_SPEAKS


def follow(event: Event, record: SessionRecord) -> None:
    """The record is brought up to date first, so that it stays true when the server is down."""
    receipts.take_proof(event, record, record.name)
    opens_turn = event.moment == "prompt" and _opens_turn(record)
    _note_facts(event, record)
    _follow_status(event, record)
    if event.moment in ("session_start", "prompt"):
        _introduce(event, record)
    if not record.started:
        bus.report(record)
    # Before the status: on going idle, the server tells those whose requests were read and not answered.
    receipts.send(record)
    # After the receipts, which would bring back the count of hops that this clears.
    if event.moment == "prompt" and event.tool.is_typed(event.text("prompt")):
        bus.client(record, record.name).post("inbox/prompted/")
    if event.moment == "turn_end" and record.streak < LONGEST_STREAK and deliver(event, record, record.name):
        record.streak += 1
        record.set_status("active", "mail")
    if opens_turn or event.moment == "after_tool":
        deliver(event, record, record.name)


def _opens_turn(record: SessionRecord) -> bool:
    """A prompt that is typed in mid-turn waits, and can be withdrawn, so it carries no mail."""
    if record.is_in_turn:
        end_turn_if_marked(record)
        end_turn_if_idle(record)
    # The prompt before this one may have been refused by someone else's hook.
    receipts.take_back(record, shown_at="prompt")
    return not record.is_in_turn


def _note_facts(event: Event, record: SessionRecord) -> None:
    directory = event.text("cwd") or record.directory
    record.has_news = record.has_news or directory != record.directory
    record.heard_at, record.directory, record.hooks_are_off = time.time(), directory, False
    if (path := event.text("transcript_path")) and path != record.transcript:
        from hcom_cli.transcripts.bindings import size_of

        if not record.awaits_copy or os.access(path, os.F_OK):
            record.transcript, record.transcript_joined_at, record.awaits_copy = path, size_of(path), False
    with record.changing_reach():
        record.wakeable = event.tool.is_wakeable(event)
        if event.moment in ("session_start", "prompt", "turn_end"):
            record.nudges, record.nudge_was_refused = 0, False


def _follow_status(event: Event, record: SessionRecord) -> None:
    if record.context == LAUNCHING:
        record.set_status("listening", "start")
    if event.moment == "prompt" or (event.moment in ("before_tool", "approval") and record.is_idle):
        record.turn_started_at = record.heard_at
    match event.moment:
        case "session_start" if event.text("source") == "compact":
            receipts.take_back(record)
            record.primed_for = ""
        case "prompt":
            record.streak = record.streak + 1 if HCOM_SPEAKS in event.text("prompt") else 0
            record.opening, record.set_aside = "", []
            record.set_status("active", "prompt")
        case "before_tool" | "after_tool":
            record.streak = record.failures = 0
            # Of a command, the first line. The rest can be a whole file.
            activity = event.tool.activity_in(event).strip().partition("\n")[0]
            record.set_status("active", "tool", activity or (record.detail if record.status == "active" else ""))
        case "approval":
            record.set_status("blocked", "approval", event.tool.question_in(event))
        case "turn_failed":
            end_turn(record, "idle", event.tool.failure_in(event) or "an error")
        case "turn_end" if not event.tool.turn_was_discarded(event):
            record.failures = 0
            end_turn(record, "idle")
        case "turn_end" | "interrupt" | "idle" if record.status != "failed":
            end_turn(record, "idle")


def _introduce(event: Event, record: SessionRecord) -> None:
    if record.briefing_notice and event.tool.can_show(event):
        event.display(record.briefing_notice)
        record.briefing_notice = ""
    if not event.tool.can_show(event) or record.primed_for == (mark := event.tool.context_mark(event)):
        return
    event.show(f"{primer(record.name, mcp=record.has_mcp)}\n\n{record.briefing}".strip())
    record.primed_for = mark
    if event.moment == "session_start":
        record.briefing = ""
    else:  # A prompt that is cancelled takes its text with it.
        record.showings.append(receipts.of_primer(record))
