import json
import subprocess
import time

import pytest

from tests.cli.hooks.conftest import change_record
from tests.support.credentials import made_up
from tests.support.live import eventually


def facts(agent):
    return agent["status"], agent["status_detail"]


def test_a_rate_limit_shows_as_a_failure_until_the_next_turn_and_the_sender_is_told(server, join, agent):
    session, ada = join("claude", "luna"), server.agent("ada")
    ada.send("Please review", ["@luna"], intent="request")
    session.fire("prompt", prompt="Work")
    session.fire("turn_failed", error="rate_limit")
    session.fire("Notification", notification_type="idle_prompt")

    assert facts(agent("luna")) == ("failed", "rate limit") and agent("luna")["unread_count"] == 1
    assert "rate limit" in ada.inbox()[0]["text"]
    session.fire("prompt", prompt="Again")
    assert facts(agent("luna")) == ("active", "")


@pytest.mark.parametrize(
    ("tool_input", "detail"),
    [
        ({"command": f"deploy --token {made_up('ghp_<36>')}"}, "deploy --token [masked]"),
        ({"questions": [{"question": "Drop the table?"}]}, "Drop the table?"),
        ({"plan": "Rename it"}, "Approve this plan? Rename it"),
        ({"file_path": "a\0\ud800.py"}, "Edit a?.py"),
    ],
    ids=["command", "question", "plan", "file"],
)
def test_a_dialog_says_what_it_asks(join, agent, tool_input, detail):
    join("claude", "luna").fire("approval", tool_name="Edit", tool_input=tool_input)
    assert facts(agent("luna")) == ("blocked", detail)


def test_a_subagents_dialog_blocks_its_parent_until_the_call_is_done(join, agent):
    session, subagent = join("claude", "luna"), {"agent_id": "a1", "agent_type": "reviewer"}
    session.fire("approval", tool_input={"command": "make"}, **subagent)
    assert facts(agent("luna")) == ("blocked", "make")
    session.fire("after_tool", **subagent)
    assert agent("luna")["status"] == "listening"


def test_the_status_has_the_branch_and_what_the_agent_is_doing(server, join, agent):
    subprocess.run(["git", "init", "-q", "-b", "fix/expiry", server.cwd], check=True)
    session = join("claude", "luna", PATH=f"{server.env['PATH']}:/usr/bin:/bin")
    session.fire("prompt", prompt="Work")
    session.fire("before_tool", tool_name="Bash", tool_input={"command": "make test <<EOF\nmore\nEOF"})
    eventually(lambda: facts(agent("luna")) == ("active", "make test <<EOF"))
    assert (agent("luna")["branch"], agent("luna")["directory"]) == ("fix/expiry", str(server.cwd))


def test_an_hour_of_sleep_in_mid_turn_ends_neither_the_turn_nor_its_watcher(server, join, agent):
    session, file = join("claude", "luna"), server.state / "live/luna.json"
    session.fire("prompt", prompt="Work")
    watcher, earlier = json.loads(file.read_text())["watcher"], time.time() - 3600
    change_record(server, "luna", watched_at=earlier, heard_at=earlier, turn_started_at=earlier)
    eventually(lambda: json.loads(file.read_text())["watched_at"] > earlier)
    assert agent("luna")["status"] == "active"

    change_record(server, "luna", watched_at=earlier)
    session.fire("after_tool")
    assert json.loads(file.read_text())["watcher"] == watcher
