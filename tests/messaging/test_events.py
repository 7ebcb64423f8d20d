import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext


@pytest.fixture
def story(device, luna, nova, kira):
    ids = {
        "ask": luna.send("@nova", intent="request", thread="pr")["event_id"],
        "bot": device.send("@kira", **{"from": "ci"})["event_id"],
        "boss": kira.send("@bigboss")["event_id"],
    }
    ids["ack"] = nova.send("", intent="ack", reply_to=ids["ask"])["event_id"]
    edit = {"file": "/repo/src/auth.py", "diff": ""}
    luna.upload(
        {"exchange": "1", "key": "a", "kind": "tool", "tool": "Edit", "edits": [edit]},
        {"exchange": "1", "key": "b", "kind": "tool", "tool": "Bash", "command": "pytest -q"},
    )
    kira.stop()
    ids["edit"], ids["run"], ids["stop"] = range(ids["ack"] + 1, ids["ack"] + 4)
    return ids


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({"thread": "pr"}, "ask ack"),
        ({"thread": "none"}, ""),
        ({"type": "message", "agent": ["Luna", "kira"]}, "ask boss"),
        ({"from": "ci"}, "bot"),
        ({"mention": "luna"}, "ack"),
        ({"mention": "bigboss"}, "boss"),
        ({"participant": "kira"}, "bot boss"),
        ({"intent": "ack"}, "ack"),
        ({"action": "stopped"}, "stop"),
        ({"context": "tool:*"}, "edit run"),
        ({"cmd": "pytest"}, "run"),
        ({"file": "src/auth.py"}, "edit"),
        ({"file": "*.py"}, "edit"),
        ({"file": "c/auth.py"}, ""),
        ({"until": "2001-01-01"}, ""),
        ({"since": "2100-01-01T00:00:00+22:06"}, ""),
    ],
    ids=str,
)
@pytest.mark.parametrize("few", [0, 500], ids=["walking the log", "gathering ids"])
def test_each_filter(luna, story, query, expected, few, monkeypatch):
    monkeypatch.setattr("messaging.lib.id_filters._FEW", few)
    assert [event["id"] for event in luna.get("events/", **query)["results"]] == [
        story[key] for key in expected.split()
    ]


@pytest.mark.parametrize("few", [0, 500])
def test_threads_by_member(luna, story, few, monkeypatch):
    monkeypatch.setattr("messaging.lib.id_filters._FEW", few)
    assert [len(luna.get("threads/", member=name)["results"]) for name in ("nova", "kira")] == [1, 0]


@pytest.mark.parametrize("path", ["events/", "messages/", "agents/", "threads/", "inbox/", "requests/", "transcripts/"])
def test_an_unknown_filter_is_an_error(luna, path):
    assert luna.refused(path, colour="red")["code"] == "unknown_filter"


@pytest.mark.parametrize("query", [{"type": "x"}, {"after": "x"}, {"after": 10**30}, {"limit": 0}, {"wait": "nan"}])
def test_a_bad_value_is_named(luna, query):
    assert next(iter(query)) in luna.refused("events/", **query)["detail"]


@pytest.mark.parametrize("order", ["asc", "desc"])
def test_following_next_gives_every_event_once(luna, story, order):
    seen, page = [], luna.get("events/", limit=3, order=order)
    while seen.extend(page["results"]) or page["next"]:
        page = luna.get("events/", limit=3, order=order, cursor=page["next"].split("cursor=")[1].split("&")[0])
    assert seen == luna.get("events/", order=order)["results"]
    assert len(seen) == 10


LISTS = ["events/", "messages/", "agents/", "threads/", "inbox/", "requests/", "transcripts/", "subscriptions/"]


@pytest.mark.parametrize("path", [*LISTS, "agents/nova/transcript/"])
def test_a_list_makes_no_more_queries_as_it_grows(device, nova, path):
    def add_rows_and_count(numbers):
        for number in numbers:
            agent = device.start(f"agent{number}", parent="nova")
            agent.send("@nova", intent="request", thread=f"t{number}")
            agent.post("subscriptions/", {"filters": {"thread": ["never"]}})
            nova.upload({"exchange": str(number), "key": "a", "kind": "text", "text": "Done"})
        with CaptureQueriesContext(connection) as queries:
            assert len(nova.get(path)["results"]) > numbers[-1]
        return len(queries)

    assert add_rows_and_count(range(1)) == add_rows_and_count(range(1, 6))


def test_a_send_keeps_to_its_budget_of_statements(luna, nova):
    for agent in (luna, nova):
        agent.get("inbox/", brake=True)
    with CaptureQueriesContext(connection) as queries:
        luna.send("@nova")
    statements = [query["sql"] for query in queries if not re.search("SAVEPOINT|pg_", str(query["sql"]))]
    # Token, agent, redacted leaks, rate, recipients, hops; then the event, the message and its delivery.
    assert len(statements) <= 9, statements
