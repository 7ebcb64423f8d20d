"""The test's own process plays Codex, by holding the files that Codex holds."""

import json
import os
from contextlib import ExitStack

import pytest

from hcom_cli.hooks.event import Event
from hcom_cli.sessions.record import SessionRecord
from hcom_cli.shared.text.notices import NUDGE
from hcom_cli.tools.codex.adapter import ADAPTER as CODEX

NOON, BEFORE_NOON = "2027-01-02T12:00:00Z", 1798891100


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(tmp_path))
    (tmp_path / "thread-writer-locks").mkdir()
    with ExitStack() as held:

        def load_thread(thread, source="user", *ends):
            """With no source, the thread has had no prompt."""
            held.enter_context((tmp_path / f"thread-writer-locks/{thread}.lock").open("w"))
            rollout = tmp_path / f"rollout-{thread}.jsonl"
            if source:
                lines = [{"payload": payload, "timestamp": NOON} for payload in [{"thread_source": source}, *ends]]
                rollout.write_text("".join(json.dumps(line) + "\n" for line in lines))
                held.enter_context(rollout.open())
            return str(rollout)

        yield load_thread


def record(**fields):
    return SessionRecord("nova", "codex", host=os.getpid(), session_id="first", **fields)


def event(name, thread, **fields):
    made = Event(CODEX, {"hook_event_name": name, "session_id": thread, **fields})
    made.host = os.getpid()
    return made


def test_a_thread_that_is_alone_but_for_subagents_is_on_screen(load):
    load("first")
    load("helper", "subagent")
    assert CODEX.session_on_screen(record()) == "first" and CODEX.can_wake(record())
    assert CODEX.can_show(event("PostToolUse", "first"))
    assert not CODEX.is_off_screen(event("UserPromptSubmit", "first", prompt=NUDGE), record())


@pytest.mark.parametrize("source", ["user", "tui_side_chat", None])
def test_beside_another_thread_mail_comes_only_with_a_typed_prompt(load, source):
    load("first")
    load("second", source)
    assert not CODEX.can_wake(record()) and not CODEX.nudge(record(), NUDGE)
    assert CODEX.is_off_screen(event("UserPromptSubmit", "first", prompt=NUDGE), record())
    assert CODEX.can_show(event("UserPromptSubmit", "first", prompt="Go on"))
    assert not CODEX.can_show(event("PostToolUse", "first")) and not CODEX.can_show(event("Stop", "first"))


def test_the_agent_is_the_thread_last_typed_in_but_never_a_side_chat(load):
    load("first")
    load("second")
    side = load("side", "tui_side_chat")
    assert not CODEX.is_off_screen(event("Stop", "first"), record())
    assert CODEX.is_off_screen(event("Stop", "second"), record())
    assert not CODEX.is_off_screen(event("UserPromptSubmit", "second", prompt="Go on"), record())
    assert CODEX.is_off_screen(event("UserPromptSubmit", "side", prompt="Why?", transcript_path=side), record())


@pytest.mark.parametrize("history", [(None,), ("user", {"type": "turn_aborted"})])
def test_a_thread_that_is_cleared_or_was_interrupted_cannot_be_woken(load, history):
    load("first", *history)
    assert CODEX.session_on_screen(record()) == "first" and not CODEX.can_wake(record())


def test_a_codex_that_shows_no_threads_is_not_woken_but_gets_mail_in_a_turn(load):
    assert not CODEX.can_wake(record()) and CODEX.can_show(event("PostToolUse", "first"))


@pytest.mark.parametrize(
    ("kind", "reason"),
    [
        ({"response_too_many_failed_attempts": {"http_status_code": 429}}, "rate limit"),
        ("usage_limit_exceeded", "rate limit"),
        ("other", "The key is wrong"),
    ],
)
def test_a_failed_turn_has_its_reason_until_the_next_turn(load, kind, reason):
    error = {"message": "The key is wrong", "codex_error_info": kind}
    rollout = load("first", "user", {"type": "task_complete", "error": error})
    assert CODEX.turn_failure(record(transcript=rollout, turn_started_at=BEFORE_NOON)) == reason
    assert CODEX.turn_failure(record(transcript=rollout, turn_started_at=BEFORE_NOON + 200)) == ""
