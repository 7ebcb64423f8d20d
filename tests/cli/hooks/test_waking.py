import json
import sys
import time
from datetime import UTC, datetime

from hcom_cli.sessions.processes import is_running
from hcom_cli.sessions.waking import pause_after
from hcom_cli.shared.text.notices import NUDGE
from tests.cli.hooks.conftest import change_record
from tests.support.live import eventually

HAS_MAIL = "from hcom_cli.sessions import record, waking; print(waking._has_mail(record.load('luna')))"


def test_mail_that_lands_between_the_last_look_and_going_idle_wakes_claude(join, send, agent):
    session = join("claude", "luna")
    session.fire("prompt", prompt="Work")
    assert session.fire("turn_end") == ""
    send("luna", "just-missed")

    _, said = session.start_waiter()

    assert eventually(said.read_text).strip() == NUDGE
    assert agent("luna")["unread_count"] == 1
    assert "just-missed" in session.fire("prompt", prompt=NUDGE)
    session.fire("turn_end")
    assert agent("luna")["unread_count"] == 0


def test_a_nudge_that_is_dropped_is_tried_again_by_a_spare_waiter_and_senders_are_told(server, join, send):
    session = join("claude", "luna")
    waiters = [session.start_waiter() for _ in range(5)]

    def nudges():
        return "".join(said.read_text() for _, said in waiters).count(NUDGE)

    eventually(lambda: sum(is_running(pid) for pid, _ in waiters) == 3)
    send("luna", "note")
    eventually(lambda: sum(is_running(pid) for pid, _ in waiters) == 2)
    assert nudges() == 1

    change_record(server, "luna", nudged_at=time.time() - 21)
    eventually(lambda: nudges() == 2)
    eventually(lambda: send("luna", "another")["recipients"][0]["waits_for_turn"])


def test_each_pause_is_longer_than_the_last_up_to_an_hour():
    assert [pause_after(tries, 20) for tries in (0, 1, 2, 3, 6, 10_000)] == [0, 20, 60, 180, 3600, 3600]


def test_the_mail_of_a_failed_turn_is_tried_again_after_a_pause(server, join, send):
    session = join("claude", "luna")
    send("luna", "note")
    session.fire("prompt", prompt="Work")
    session.fire("turn_failed", error="rate_limit")
    assert server.run([sys.executable, "-c", HAS_MAIL]).stdout == "False\n"

    change_record(server, "luna", turn_started_at=time.time() - 61)
    assert eventually(session.start_waiter()[1].read_text).strip() == NUDGE


def test_a_headless_claude_has_no_waiter(join, send):
    session = join("claude", "luna", CLAUDE_CODE_SESSION_ATTENDED="0")
    assert send("luna", "note")["recipients"][0]["waits_for_turn"]
    pid, said = session.start_waiter()
    eventually(lambda: not is_running(pid))
    assert said.read_text() == ""


def test_an_interrupted_turn_is_noticed_in_the_transcript_and_then_mail_wakes_it(join, send, agent):
    session = join("claude", "luna")
    session.fire("prompt", prompt="Work")
    _, said = session.start_waiter()
    session.fire("approval")
    send("luna", "note")
    assert (agent("luna")["status"], said.read_text()) == ("blocked", "")

    mark = {"content": [{"type": "text", "text": "[Request interrupted by user]"}]}
    session.transcript.write_text(
        json.dumps({"type": "user", "timestamp": datetime.now(UTC).isoformat(), "message": mark})
    )

    eventually(said.read_text)
    assert agent("luna")["status"] == "listening"


def test_codex_is_nudged_with_none_of_the_mail_and_not_after_escape(server, join, send):
    session, queue = join("codex", "luna"), server.home / "queued"
    assert not send("luna", "secret-note")["recipients"][0]["waits_for_turn"]
    queued = eventually(lambda: queue.exists() and queue.read_text())
    assert json.loads(queued) == ["--thread", session.id, "--message", NUDGE]
    assert "secret-note" in session.fire("prompt", prompt=NUDGE)

    session.fire("interrupt")
    assert send("luna", "held-note")["recipients"][0]["waits_for_turn"]
    assert "held-note" in session.fire("prompt", prompt="Go on")
    assert queue.read_text() == queued
