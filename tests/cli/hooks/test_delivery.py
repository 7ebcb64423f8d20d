import fcntl
import json
import re

import pytest

from hcom_cli import tools
from hcom_cli.hooks.primer import primer
from tests.support.live import SAMPLES, eventually


@pytest.mark.parametrize("tool", tools.NAMES)
def test_a_recorded_session_gets_each_message_once_and_uploads_its_transcript(server, run_tool, send, agent, tool):
    session = run_tool(tool, launch=["--as", "luna"])
    session.transcript.write_bytes((SAMPLES / tool / "transcript.jsonl").read_bytes())
    payloads = map(json.loads, (SAMPLES / tool / "hook-sequence.jsonl").read_text().splitlines())
    sent, shown = [], ""
    for payload in payloads:
        if tools.adapter_for(tool).moments.get(event := payload["hook_event_name"]) in ("prompt", "before_tool"):
            sent.append(f"note-{len(sent)}")
            send("luna", sent[-1])
        if event in tools.adapter_for(tool).moments:
            shown += session.fire(event, **payload)
    session.kill()

    assert re.findall(r"note-\d+", shown) == sent and len(sent) > 5
    assert "not from your user" in shown
    eventually(lambda: agent("luna")["status"] == "stopped")
    assert agent("luna")["unread_count"] == 0
    eventually(lambda: len(server.client().get("agents/luna/transcript/")["results"]) == 3)


@pytest.mark.parametrize("tool", tools.NAMES)
def test_mail_at_the_end_of_a_turn_continues_it(join, send, agent, tool):
    session = join(tool, "luna")
    session.fire("prompt", prompt="Work")
    send("luna", "late-note")
    assert "late-note" in session.fire("turn_end")
    assert agent("luna")["status"] == "active"
    assert session.fire("turn_end") == ""
    assert agent("luna")["status"] == "listening"


def test_mail_is_not_spent_on_a_continuation_that_the_tool_would_drop(join, send, agent):
    claude, gemini = join("claude", "luna"), join("gemini", "nova")
    for number in range(8):
        send("luna", f"note-{number}")
        shown = claude.fire("turn_end")
    assert (shown, agent("luna")["unread_count"]) == ("", 3)

    send("nova", "note")
    assert gemini.fire("turn_end", prompt_response="[no response text]") == ""
    assert agent("nova")["unread_count"] == 1


@pytest.mark.parametrize(("letter", "count"), [("x", 63_000), ("語", 15_000)])
def test_a_long_message_comes_in_pages_and_is_confirmed_after_the_last(join, send, agent, letter, count):
    session = join("claude", "luna")
    send("luna", letter * count)
    pages = []
    while page := session.fire("after_tool"):
        pages.append(page)
        assert agent("luna")["unread_count"] == 1
    assert max(len(page.encode()) for page in pages) <= 8000
    assert sum(map(len, re.findall(f"{letter}{{5,}}", "".join(pages)))) == count
    assert agent("luna")["unread_count"] == 0


@pytest.mark.parametrize("tool", tools.NAMES)
def test_many_messages_come_once_and_in_order_a_hookful_at_a_time(join, send, agent, tool):
    session = join(tool, "luna")
    notes = [f"note-{number}".ljust(500, ".") for number in range(30)]
    for note in notes:
        send("luna", note)

    deliveries = list(iter(lambda: session.fire("after_tool"), ""))

    assert f"{30 - deliveries[0].count('note-')} more unread" in deliveries[0]
    assert max(len(text.encode()) for text in deliveries) <= 8000
    assert re.findall(r"note-\d+\.+", "".join(deliveries)) == notes
    session.fire("turn_end")
    assert agent("luna")["unread_count"] == 0


@pytest.mark.parametrize("tool", tools.NAMES)
def test_the_person_sees_who_wrote_and_how_it_starts_with_no_control_code(join, send, tool):
    session = join(tool, "luna")
    number = send("luna", "Look\x1b]0;title\x07 at\nthis " + "long " * 100)["event_id"]
    session.fire("prompt", prompt="Work")
    assert session.screen.startswith(f"hcom [inform #{number}] ci (") and session.screen.endswith("...")
    assert r"Look\x1b]0;title\x07 at this long" in session.screen and session.screen.isprintable()


@pytest.mark.parametrize(
    ("moment", "fields"),
    [("turn_failed", {"error": "rate_limit"}), ("Notification", {"notification_type": "idle_prompt"})],
)
@pytest.mark.parametrize("shown_at", ["prompt", "after_tool", "turn_end"])
def test_mail_that_the_model_never_answered_stays_unread_and_comes_again(join, send, agent, shown_at, moment, fields):
    session = join("claude", "luna")
    send("luna", "note")
    assert "note" in session.fire(shown_at)
    session.fire(moment, **fields)
    assert agent("luna")["unread_count"] == 1

    assert "note" in session.fire("prompt", prompt="Go on")
    session.fire("before_tool")
    assert agent("luna")["unread_count"] == 0


def test_a_prompt_that_is_typed_in_mid_turn_carries_no_mail(join, send):
    session = join("claude", "luna")
    session.fire("prompt", prompt="Work")
    send("luna", "note")
    assert session.fire("prompt", prompt="And this") == ""
    assert "note" in session.fire("after_tool")


def test_mail_in_a_prompt_that_another_hook_refused_is_not_confirmed_by_the_next_turn(join, send, agent):
    session = join("claude", "luna")
    send("luna", "note")
    assert "note" in session.fire("prompt", prompt="Refused")
    session.fire("prompt", prompt="Work")
    assert "note" in session.fire("turn_end") and agent("luna")["unread_count"] == 1


def test_a_reader_that_is_stuck_does_not_keep_mail_from_a_hook(server, join, send):
    session = join("claude", "luna")
    with (server.state / "locks/reader-luna").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        send("luna", "note")
        assert "note" in session.fire("prompt", prompt="Work")


@pytest.mark.parametrize("mcp", [False, True])
def test_the_primer_is_short(mcp):
    # Commands and punctuation run at about three characters a token.
    assert len(primer("api-luna", mcp=mcp)) / 3 < 500


def test_mail_in_a_turn_that_gemini_threw_away_is_shown_again(join, send):
    session = join("gemini", "luna")
    send("luna", "first-note")
    assert "first-note" in session.fire("prompt", prompt="Work")
    session.fire("turn_end", prompt_response="[no response text]")
    assert "first-note" in session.fire("prompt", prompt="Try again")
    session.fire("turn_end")
    assert session.fire("prompt", prompt="Next") == ""
