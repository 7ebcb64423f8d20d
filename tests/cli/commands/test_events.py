import json
import shutil
from datetime import datetime
from pathlib import Path

import pytest

from hcom_cli.arguments import id_or_time
from tests.support.live import SAMPLES

CLAUDE = SAMPLES / "claude" / "transcript.jsonl"


def texts(events):
    return [event["data"]["text"] for event in events]


def test_events_prints_the_latest_oldest_first(server):
    luna = server.agent("luna")
    ids = [luna.send(str(number), thread="odd" if number % 2 else None)["event_id"] for number in range(25)]
    assert texts(server.lines("events")) == [str(number) for number in range(5, 25)]
    assert texts(server.lines("events", "--thread", "odd", "--last", "2")) == ["21", "23"]
    assert len(server.lines("events", "--after", ids[0])) == 24
    assert server.lines("events", "--before", "2001-01-01T00:00:00") == []
    assert "Choose from" in server.hcom("events", "--type", "mesage", status=1).stderr


def test_after_and_before_take_an_age(server):
    sent = server.agent("luna").send("Now")
    assert texts(server.lines("events", "--type", "message", "--after", "7d")) == ["Now"]
    assert server.lines("events", "--before", "30m") == []
    assert server.lines("events", "--after", f"#{sent['event_id']}") == []
    assert "--after/--after-id: 'last week' is not" in server.hcom("events", "--after", "last week", status=1).stderr


@pytest.mark.parametrize(("typed", "seconds"), [("45s", 45), ("30m", 1800), ("1.5H", 5400), ("2w", 14 * 86400)])
def test_an_age_is_the_time_that_long_ago(monkeypatch, typed, seconds):
    monkeypatch.setattr("time.time", lambda: 2_000_000_000)
    assert datetime.fromisoformat(id_or_time(typed)).timestamp() == 2_000_000_000 - seconds


def test_an_age_longer_than_any_log_means_all_of_it():
    assert id_or_time("9" * 400 + "d") == "1970-01-01T00:00:00+00:00"


def test_events_uploads_only_the_transcripts_that_its_filters_can_match(server):
    for name in ("luna", "nova"):
        (server.cwd / name).write_bytes(b"".join(CLAUDE.read_bytes().splitlines(keepends=True)[:3]))
        server.hcom("start", "--as", name, "--transcript", name)
        shutil.copy(CLAUDE, server.cwd / name)

    def editors():
        return [event["instance"] for event in server.client().events(file="auth.py")]

    server.hcom("events", "--thread", "any")
    server.hcom("events", "--idle", "luna")
    assert editors() == []
    server.hcom("events", "--agent", "luna", "--type", "Status")
    assert editors() == ["luna"]
    server.hcom("events")
    assert editors() == ["luna", "nova"]


def test_events_waits_and_follows(server):
    luna = server.agent("luna")
    assert server.json("events", "--wait", "0.1", status=1) == {"timed_out": True}
    old = luna.send("Old")["event_id"]
    waiting = server.spawn("events", "--wait", "--after", old)
    following = server.spawn("events", "--follow", "--type", "message")
    seen = [json.loads(following.stdout.readline())]
    luna.send("New")
    seen.append(json.loads(following.stdout.readline()))
    following.terminate()
    following.communicate()
    assert texts(seen) == ["Old", "New"]
    assert texts([json.loads(waiting.communicate(timeout=30)[0])]) == ["New"]


def test_subscriptions(server):
    luna, nova = server.agent("luna"), server.agent("nova")
    subscription = server.hcom("events", "sub", "--idle", "nova", "--name", "luna").stdout.split()[1]
    assert "--agent nova --status listening" in server.hcom("events", "sub", "list").stdout
    nova.report_status("listening")
    assert "nova is listening" in luna.inbox(wait=30)[0]["text"]
    server.hcom("events", "unsub", subscription)
    assert "no subscription" in server.hcom("events", "unsub", subscription, status=1).stderr


def test_a_growing_transcript_is_read_up_to_its_last_whole_line(server):
    path, whole = server.cwd / "session.jsonl", CLAUDE.read_bytes()
    path.write_bytes(whole[: whole.index(b'"content":"Write a note about it."') + 15])
    server.hcom("start", "--as", "luna", "--transcript", "session.jsonl")
    assert len(server.json("transcript", "luna", "--json")) == 1
    shutil.copy(CLAUDE, path)
    assert [one["user"] for one in server.json("transcript", "luna", "2-", "--json", cwd=server.home)] == [
        "Write a note about it.",
        "What is left to do?",
    ]
    assert [event["data"]["context"] for event in server.lines("events", "--file", "auth.py")] == ["tool:Edit"]


def test_a_transcript_at_each_level(server):
    server.hcom("start", "--as", "luna", "--tag", "api", "--transcript", CLAUDE)
    normal, full, detailed = (
        server.hcom("transcript", "luna", "1", *flag).stdout for flag in ([], ["--full"], ["--detailed"])
    )
    assert ["I will read the file." in text for text in (normal, full, detailed)] == [False, True, True]
    assert ["FAIL: test_expired_token" in text for text in (normal, full, detailed)] == [False, False, True]
    assert "Tools: Read, Edit, Bash\n" in normal
    assert "Tools: Read(auth.py), Edit(auth.py), Bash\n" in detailed
    assert "luna has 3" in server.hcom("transcript", "luna", "9", status=1).stderr
    assert server.hcom("transcript", "timeline").stdout.startswith("api-luna #3")


def test_a_file_that_is_no_transcript_starts_no_agent(server):
    (server.cwd / "notes.txt").write_text("Just notes\n")
    assert "not a session file" in server.hcom("start", "--transcript", "notes.txt", status=1).stderr
    assert "No such file" in server.hcom("start", "--transcript", "absent.jsonl", status=1).stderr
    assert server.client().agents() == []


def test_what_a_session_does_after_its_agent_stops_stays_private(server):
    path = shutil.copy(CLAUDE, server.cwd)
    server.hcom("start", "--as", "luna", "--transcript", path)
    server.client().stop("luna")
    later = {"type": "user", "uuid": "later", "timestamp": "2100-01-01T00:00:00Z", "message": {"content": "Private"}}
    with Path(path).open("a") as file:
        print(json.dumps(later), file=file)
    assert len(server.json("transcript", "luna", "--json")) == 3
    assert server.hcom("list", "luna", "transcript_path").stdout == "\n"
