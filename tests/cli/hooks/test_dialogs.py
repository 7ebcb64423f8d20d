import json
import os
import signal
import time
from datetime import UTC, datetime
from pathlib import Path

import pytest

from hcom_cli.sessions.processes import is_running
from tests.support.credentials import made_up
from tests.support.live import eventually


def say_activity(session, status):
    file = Path(session.environment["HOME"], f".claude/sessions/{session.process.pid}.json")
    file.parent.mkdir(parents=True, exist_ok=True)
    file.with_suffix(".new").write_text(json.dumps({"status": status, "statusUpdatedAt": time.time() * 1000}))
    file.with_suffix(".new").replace(file)


class Dialog:
    """Both hooks of a dialog that Claude Code has put on screen."""

    def __init__(self, session, tool="Bash", activity="waiting", fields=None, **arguments):
        self.session, self.client = session, session.machine.client()
        payload = {"tool_name": tool, "tool_input": arguments, **(fields or {})}
        say_activity(session, activity)
        session.fire("approval", **payload)
        self.hook, self.output = session.run_hook("approval", payload, "--wait")

    def listed(self, place=0):
        self.id = eventually(lambda: list(self.client.approvals())[place:])[0]["id"]
        return self.client.approval(self.id)

    def decision(self):
        eventually(lambda: not is_running(self.hook))
        return self.output.read_text() and json.loads(self.output.read_text())["hookSpecificOutput"]["decision"]

    def is_withdrawn(self):
        return self.client.approval(self.id, wait=30)["state"] == "withdrawn" and not self.decision()


@pytest.fixture
def session(join):
    session = join("claude", "luna")
    session.fire("prompt", prompt="Go")
    return session


def write_call(session, call_id, command, *, has_result):
    stamp = {"timestamp": datetime.now(UTC).isoformat()}
    call = {"type": "tool_use", "id": call_id, "name": "Bash", "input": {"command": command}}
    blocks = [("assistant", call), ("user", {"type": "tool_result", "tool_use_id": call_id, "content": ""})]
    with session.transcript.open("a") as file:
        for role, block in blocks[: 1 + has_result]:
            print(json.dumps({"type": role, "message": {"content": [block]}, **stamp}), file=file)


def test_each_of_several_dialogs_gets_its_own_answer_while_other_hooks_run(session, send):
    first = Dialog(session, command="make one", description="Build")
    shown = first.listed()
    assert (shown["kind"], shown["text"], shown["directory"]) == ("command", "make one", str(session.machine.cwd))
    second = Dialog(session, fields={"agent_id": "a1"}, command="make two")
    second.listed(1)
    send("luna", "Meanwhile")
    assert "Meanwhile" in session.fire("after_tool")
    second.client.deny(second.id, "Not two")
    assert second.decision() == {"behavior": "deny", "message": "The user refused this, through hcom. Not two"}
    assert is_running(first.hook)
    first.client.approve(first.id)
    assert first.decision() == {"behavior": "allow"}


def test_answers_come_back_in_the_words_that_were_asked_though_those_were_masked(session):
    token = made_up("hf_<34>")
    options = [{"label": f"Use {token}"}, {"label": "Log in"}]
    questions = [{"question": f"Is {token} yours?", "options": options, "multiSelect": True}, {"question": "Why?"}]
    dialog = Dialog(session, "AskUserQuestion", questions=questions)
    shown = dialog.listed()
    assert token not in json.dumps(shown)
    dialog.client.approve(dialog.id, [[one["label"] for one in shown["questions"][0]["options"]], ["Because"]])
    answers = {f"Is {token} yours?": f"Use {token}, Log in", "Why?": "Because"}
    assert dialog.decision()["updatedInput"] == {"questions": questions, "answers": answers}


def test_a_dialog_that_ends_in_the_terminal_is_withdrawn(session, agent):
    allowed = Dialog(session, command="make")
    allowed.listed()
    say_activity(session, "busy")
    assert allowed.is_withdrawn()
    eventually(lambda: agent("luna")["status_context"] == "tool")
    for how in (signal.SIGTERM, signal.SIGKILL):
        refused = Dialog(session, command="make")
        refused.listed()
        os.kill(refused.hook, how)
        assert refused.is_withdrawn()
    say_activity(session, "idle")
    eventually(lambda: agent("luna")["status"] == "listening")


def test_a_call_that_has_run_is_withdrawn_though_another_dialog_is_open(session):
    write_call(session, "earlier", "make one", has_result=True)
    first = Dialog(session, command="make one")
    first.listed()
    second = Dialog(session, command="make two")
    second.listed(1)
    write_call(session, "two", "make two", has_result=False)
    write_call(session, "one", "make one", has_result=True)
    assert first.is_withdrawn()
    assert [one["id"] for one in second.client.approvals()] == [second.id]


def test_a_server_that_comes_back_learns_which_dialogs_are_open(server, session):
    ended = Dialog(session, command="make ended")
    ended.listed()
    lasting = Dialog(session, command="make lasting")
    lasting.listed(1)
    server.stop()
    os.kill(ended.hook, signal.SIGTERM)
    new = Dialog(session, command="make new")
    server.start()
    assert ended.is_withdrawn()
    assert new.listed(1)["text"] == "make new"
    lasting.client.approve(lasting.id)
    assert lasting.decision() == {"behavior": "allow"}


def test_a_tool_that_dies_while_the_server_is_away_leaves_no_approval(server, session, agent):
    dialog = Dialog(session, command="make")
    dialog.listed()
    server.stop()
    session.kill()
    eventually(lambda: not list(server.state.glob("live/*.json")))
    server.start()
    assert dialog.is_withdrawn()
    assert agent("luna")["status"] == "stopped"


def test_an_approval_whose_id_never_reached_its_hook_is_withdrawn(server, session):
    dialog = Dialog(session, command="make")
    dialog.listed()
    (file,) = server.state.glob("dialogs/*.json")
    eventually(lambda: json.loads(file.read_text())["approval"])
    content = {"kind": "command", "title": "", "text": "make", "directory": str(server.cwd)}
    file.with_suffix(".new").write_text(json.dumps(json.loads(file.read_text()) | {"approval": "", "content": content}))
    file.with_suffix(".new").replace(file)
    os.kill(dialog.hook, signal.SIGKILL)
    assert dialog.is_withdrawn()
    eventually(lambda: not file.exists())


def test_nobody_is_asked_where_the_hook_must_not_wait(server, session, join, run_tool):
    dialogs = [
        Dialog(run_tool("claude"), command="make unjoined"),
        Dialog(join("claude", "nova", CLAUDE_CODE_ENTRYPOINT="sdk-cli"), command="make headless"),
        Dialog(join("claude", "kira"), command="#" * 2**20),
        Dialog(session, activity="busy", fields={"agent_id": "a1"}, command="make hidden"),
    ]
    assert [dialog.decision() for dialog in dialogs] == [""] * 4
    assert list(server.client().events(action="asked")) == []
