import json

import pytest

from hcom_cli.hooks.event import Event
from hcom_cli.sessions.record import SessionRecord
from hcom_cli.tools.gemini.adapter import ADAPTER as GEMINI
from hcom_cli.tools.gemini.escapes import unescaped


def event(name, **fields):
    return Event(GEMINI, {"hook_event_name": name, "session_id": "one", **fields})


@pytest.fixture
def transcript(tmp_path):
    def append(*records):
        with (tmp_path / "session.jsonl").open("a") as file:
            file.writelines(json.dumps({**record, "timestamp": "2027-01-02T12:00:00Z"}) + "\n" for record in records)
        return file.name

    return append


@pytest.mark.parametrize(
    ("tool", "response", "is_kept"),
    [
        ("read_file", {"llmContent": "text"}, True),
        ("read_file", {"llmContent": "No such file", "error": {"type": "file_not_found"}}, False),
        ("replace", {"llmContent": "é" * 40_000}, False),
        ("run_shell_command", {"llmContent": "x" * 90_000}, True),
    ],
)
def test_mail_is_not_put_after_a_result_that_would_lose_it(tool, response, is_kept):
    assert GEMINI.can_show(event("AfterTool", tool_name=tool, tool_response=response)) == is_kept


@pytest.mark.parametrize("text", ["Vec<T> && b", "&lt; is not <", "only &amp; and &amp;lt;", "plain & simple"])
def test_what_gemini_escapes_can_be_read_back_exactly(text):
    context = GEMINI.showing(event("BeforeAgent"), text)["hookSpecificOutput"]["additionalContext"]
    received = context.replace("<", "&lt;").replace(">", "&gt;")
    assert unescaped(received) == text
    assert received == text or "less-than sign" in received
    assert GEMINI.showing(event("AfterAgent"), text)["reason"] == text


def test_a_turn_whose_last_request_failed_proves_nothing_though_it_has_text(transcript):
    path = transcript({"type": "user"}, {"type": "gemini"}, {"$set": {}})
    end = event("AfterAgent", prompt_response="Done", transcript_path=path)
    assert GEMINI.proves_receipt(end, "prompt") and not GEMINI.proves_receipt(event("AfterTool"), "prompt")
    transcript({"type": "user"}, {"$patch": {}})
    assert not GEMINI.proves_receipt(end, "turn_end") and not GEMINI.can_show(end)


@pytest.mark.parametrize(
    ("error", "reason"),
    [
        ('[API Error: {"error":{"code":429}}]', "rate limit"),
        ("[API Error: You have exhausted your daily quota on this model.]", "rate limit"),
        ("[API Error: The key is wrong]", "The key is wrong"),
        ("Extension not found: other", ""),
    ],
)
def test_a_failed_turn_has_its_reason_until_the_next_turn(transcript, error, reason):
    record = SessionRecord("luna", "gemini", transcript=transcript({"type": "error", "content": error}))
    record.turn_started_at = 1798891100
    assert GEMINI.turn_failure(record) == reason
    record.turn_started_at += 200
    assert GEMINI.turn_failure(record) == ""


def test_a_request_that_is_long_unanswered_is_a_stall_and_a_long_tool_call_is_not(transcript):
    record = SessionRecord("luna", "gemini", transcript=transcript({"type": "user"}))
    assert GEMINI.why_stalled(record, 10) == "" and "rate limit" in GEMINI.why_stalled(record, 600)
    transcript({"type": "gemini", "toolCalls": []})
    assert GEMINI.why_stalled(record, 600) == ""
