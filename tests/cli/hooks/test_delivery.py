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


@pytest.mark.parametrize("letter", ["x", "語"])
def test_a_message_too_long_for_a_hook_is_previewed_once_and_stays_unread(server, join, send, agent, letter):
    session = join("claude", "luna")
    send("luna", letter * 15_000)
    send("luna", "short-note")

    preview = session.fire("after_tool")
    assert 7000 < len(preview.encode()) <= 8000
    assert "15,000 characters" in preview and "1 more unread" in preview
    assert agent("luna")["unread_count"] == 2

    rest = session.fire("after_tool")
    assert "short-note" in rest and letter * 10 not in rest
    assert session.fire("turn_end") == ""
    command = re.search("`hcom (.*?)`", preview)[1].split()
    assert letter * 15_000 in server.hcom(*command).stdout
    assert agent("luna")["unread_count"] == 0


def test_many_messages_come_in_order_a_hookful_at_a_time(join, send, agent):
    session = join("codex", "luna")
    notes = [f"note-{number}".ljust(500, ".") for number in range(30)]
    for note in notes:
        send("luna", note)

    deliveries = [session.fire("after_tool")]
    left = 30 - deliveries[0].count("note-")
    assert f"{left} more unread" in deliveries[0] and "inbox tool" in deliveries[0]
    assert agent("luna")["unread_count"] == left > 0

    deliveries += iter(lambda: session.fire("after_tool"), "")
    assert max(len(text.encode()) for text in deliveries) <= 8000
    assert re.findall(r"note-\d+\.+", "".join(deliveries)) == notes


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
