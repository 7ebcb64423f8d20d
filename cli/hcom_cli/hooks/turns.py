"""What each moment of a turn does to an agent's status, and where mail is shown."""

import time

from hcom_cli.hooks.delivery import deliver
from hcom_cli.hooks.event import Event
from hcom_cli.hooks.primer import primer
from hcom_cli.hooks.tools import is_headless_claude
from hcom_cli.sessions import bus
from hcom_cli.sessions.record import Live
from hcom_cli.sessions.waking import LONGEST_STREAK, NUDGE

# What Gemini CLI gives as the answer of a turn that an API error ended. It throws that turn away, and any mail in it.
NO_ANSWER = ("", "[no response text]")


def follow(event: Event, live: Live) -> None:
    """The record is brought up to date first, so that it stays true when the server is down."""
    was_dropped = event.moment == "prompt" and live.status == "listening" and bool(live.unanswered)
    _note(event, live)
    if event.moment == "session_start":
        _introduce(event, live)
    if was_dropped:
        event.show(live.unanswered)
    can_continue = event.moment == "turn_end" and live.streak < LONGEST_STREAK and not _gemini_failed(event)
    if can_continue and deliver(event, live, live.name):
        live.streak += 1
        live.set_status("active", "mail")
    if not live.reported:
        bus.report(live)
    if event.moment == "after_tool":
        deliver(event, live, live.name)
    # Codex keeps a cancelled prompt, and what came with it.
    if event.moment == "prompt" and not was_dropped and (shown := deliver(event, live, live.name)):
        live.unanswered = "" if event.tool == "codex" else shown


def _note(event: Event, live: Live) -> None:
    live.heard_at, live.directory = time.time(), event.text("cwd")
    live.transcript = event.text("transcript_path") or live.transcript
    live.set_wakeable(_is_wakeable(event))
    if event.moment == "prompt" or (event.moment == "before_tool" and live.status == "listening"):
        live.turn_started_at = live.heard_at
    if event.moment in ("before_tool", "after_tool", "turn_end", "turn_failed") and not _gemini_failed(event):
        live.unanswered = ""
    match event.moment, event.text("notification_type"):
        case "prompt", _:
            live.streak = live.streak + 1 if NUDGE in event.text("prompt") else 0
            live.nudged = False
            live.set_status("active", "prompt")
        case "before_tool" | "after_tool", _:
            live.streak = 0
            live.set_status("active", "tool")
        case ("approval", _) | ("notice", "ToolPermission"):
            live.set_status("blocked", "approval")
        case ("turn_end" | "turn_failed" | "interrupt", _) | ("notice", "idle_prompt"):
            live.nudged = False
            live.set_status("listening", "idle")


def _is_wakeable(event: Event) -> bool:
    if event.tool == "codex":
        # After Esc, Codex holds what is queued until its user has started another turn.
        return event.moment != "interrupt"
    return event.tool == "claude" and not is_headless_claude()


def _introduce(event: Event, live: Live) -> None:
    event.show(f"{primer(live.name, mcp=live.has_mcp)}\n\n{live.briefing}".strip())
    live.briefing = ""


def _gemini_failed(event: Event) -> bool:
    return event.name == "AfterAgent" and event.text("prompt_response").strip() in NO_ANSWER
