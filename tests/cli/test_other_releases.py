"""The client against a real server whose answers are changed to be those of another release."""

import os

import pytest
import requests

from hcom_cli import __version__
from hcom_cli.commands.dispatch import run
from hcom_cli.errors import CliError
from tests.support.live import SAMPLES

ENUMERATIONS = ("status", "type", "state", "sender_kind", "author_kind", "intent", "tool", "git_status", "database")


def from_the_future(value):
    if isinstance(value, list):
        return list(map(from_the_future, value))
    if not isinstance(value, dict):
        return value
    changed = {key: "novel" if key in ENUMERATIONS else from_the_future(inner) for key, inner in value.items()}
    if "version" in value:
        changed["version"] = "99.0"
    is_record = not value.keys().isdisjoint({"event_id", "results", "timestamp", *ENUMERATIONS})
    return {**changed, "added": {"later": 1}} if is_record else changed


def rewrite_answers(monkeypatch, rewrite):
    parse = requests.Response.json
    monkeypatch.setattr(requests.Response, "json", lambda response: rewrite(parse(response)))


@pytest.fixture
def hcom(server, monkeypatch, capsys):
    """Runs a command in this process, and returns all that it printed."""
    monkeypatch.setattr(os, "environ", server.env)
    monkeypatch.chdir(server.cwd)

    def printed(words):
        assert run(words.split()) == 0
        return "".join(capsys.readouterr())

    return printed


def test_commands_show_values_that_they_do_not_know(server, hcom, monkeypatch):
    server.hcom("start", "--as", "luna", "--transcript", SAMPLES / "claude" / "transcript.jsonl")
    asked = server.agent("nova").send("Ready?", ["@luna"], intent="request")["event_id"]
    (server.cwd / "notes.txt").write_text("Notes\n")
    bundle = hcom("bundle create Notes --description Mine --files notes.txt --name luna").split()[0]
    rewrite_answers(monkeypatch, from_the_future)
    for words, shown in {
        "list": "? nova",
        "status": "Agents: 2 novel",
        "send @nova --name luna -- Hi": "Sent to: ? nova",
        "inbox --name luna": f"[novel #{asked}] nova (novel)",
        "requests --name nova": "to luna (novel)",
        f"receipts {asked}": "luna: novel",
        "listen 0 --name luna": "| Ready?",
        "events": '"added": {"later": 1}',
        "search Ready": "novel, nova",
        "transcript luna --detailed": "Call: Read",
        f"bundle show {bundle}": "luna (novel)",
        f"bundle cat {bundle}": "notes.txt",
    }.items():
        assert shown in hcom(words), words


def test_status_warns_only_of_a_server_of_another_version(hcom, monkeypatch):
    assert "Warning" not in hcom("status")
    rewrite_answers(monkeypatch, from_the_future)
    assert f"Warning: This is hcom {__version__}, and the server is 99.0" in hcom("status")


def test_a_refusal_of_something_unknown_names_a_difference_of_version(server, monkeypatch):
    client = server.client()

    def names_versions(call):
        with pytest.raises(CliError) as refusal:
            call()
        return f"This is hcom {__version__}, and the server is" in refusal.value.hint

    unknown = [
        lambda: client.post("messages/", {"text": "Hi", "urgent": True}),
        lambda: client.get("events/", colour="red"),
        lambda: client.get("events/", type="novel"),
        lambda: client.get("polls/"),
        lambda: client.post("status/"),
    ]
    assert not any(map(names_versions, unknown))
    rewrite_answers(monkeypatch, from_the_future)
    assert all(map(names_versions, unknown))
    assert not names_versions(lambda: client.send("Hi", ["@nobody"]))


def test_each_request_carries_the_version(server):
    assert server.client().request("GET", "status/").request.headers["User-Agent"] == f"hcom/{__version__}"
