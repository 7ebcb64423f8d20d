"""Claude Code with its ordinary permissions, and nothing allowed by the test."""

import json
import re

import pytest

from tests.real_tools.desk import SCRIPTS
from tests.real_tools.model_apis import Reply
from tests.real_tools.tools import CLAUDE, save

QUESTION = 'Is `limit` in {"a": 1, "b": ["$HOME"]} right?'
ANSWER = 'No: use `{"limit": 2}`.'


@pytest.mark.parametrize("is_sandboxed", [False, True], ids=["plain", "sandboxed"])
def test_claude_answers_a_request_with_no_dialog_and_its_user_sees_the_mail(desk, is_sandboxed):
    def acknowledge(request):
        number = int(re.findall(r"\[request #(\d+)", request)[-1])
        return CLAUDE.call("send", intent="ack", reply_to=number, text=ANSWER)

    if is_sandboxed:
        sandbox = {"enabled": True, "failIfUnavailable": True, "enableWeakerNestedSandbox": True}
        save(desk.home / ".claude/settings.json", {"sandbox": sandbox})
    desk.model.on("`limit`", acknowledge, Reply("Answered"))
    terminal = desk.start(CLAUDE, "--as", "luna", "--permission-mode", "default", plain=True)
    desk.wait_for_status("luna", "listening")

    sent = desk.client().send(QUESTION, ["@luna"], intent="request", sender="ci")

    terminal.wait_for_text("Answered")
    assert [(message["from"], message["text"]) for message in desk.messages()] == [("ci", QUESTION), ("luna", ANSWER)]
    assert re.search(rf"\[request #{sent['event_id']}\] ci .*Is `limit` in", terminal.screen())
    assert "blocked" not in desk.hcom("events", "--type", "status").stdout

    desk.model.on("Try the command", CLAUDE.shell("hcom list"), Reply("Tried it"))
    terminal.submit("Try the command")
    if terminal.wait_for(lambda: re.search("Do you want|Tried it", terminal.screen()))[0] == "Do you want":
        terminal.answer_dialog("Enter")
    terminal.wait_for_text("Tried it")
    assert ("The sandbox of Claude Code" if is_sandboxed else "Your name: luna") in desk.model.requests[-1]


def test_mail_after_the_last_call_that_max_turns_allows_stays_unread(desk):
    desk.model.on("Do the job", lambda request: desk.send("luna", "late-note") and CLAUDE.shell("true"))
    desk.launch_headless(CLAUDE, "Do the job", "--as", "luna", "--max-turns=1", status=1)
    desk.wait_for_status("luna", "stopped")
    assert desk.model.request_with("late-note") is None
    assert desk.client().find_agent("luna")["unread_count"] == 1


@pytest.mark.parametrize("read", [CLAUDE.call("inbox"), CLAUDE.shell("hcom listen 0")], ids=["inbox", "listen"])
@pytest.mark.parametrize("turns", [1, 2])
def test_mail_that_a_call_reads_is_confirmed_only_if_the_model_gets_the_result(desk, read, turns):
    desk.model.on("Do the job", lambda request: desk.send("luna", "late-note") and read)
    desk.launch_headless(CLAUDE, "Do the job", "--as", "luna", f"--max-turns={turns}", status=2 - turns)
    desk.wait_for_status("luna", "stopped")
    assert desk.model.requests[-1].count("late-note") == turns - 1
    assert desk.client().find_agent("luna")["unread_count"] == 2 - turns


def test_a_long_handoff_is_whole_in_the_first_request_and_claude_gets_going_by_itself(desk):
    desk.start_server()
    lines = [f"Finding {number:04}: 語 the expiry is unchecked." for number in range(550)]
    bundle = desk.hcom("bundle", "create", "Auth fix", "--description", "\n".join(lines)).stdout.strip()

    terminal = desk.start(CLAUDE, "--as", "luna", "--bundle", bundle)

    request = desk.wait_for(lambda: desk.model.requests)[0]
    assert re.findall(r"Finding \d+: .*", request) == lines
    assert "This is hcom, not your user: your user started you with a handoff" in request
    terminal.wait_for_text(f"handoff {bundle}, Auth fix")
    assert "Finding" not in desk.run("ps", "-eww", "-o", "args").stdout


def test_the_agent_follows_its_session_into_the_background_and_no_other_session_there_acts_as_it(desk):
    terminal = desk.launch(CLAUDE, "luna")
    terminal.submit("Say hello")
    desk.wait_for_model("Say hello")
    desk.wait_for_status("luna", "listening")
    session = desk.agents()["luna"]["session_id"]

    terminal.submit("/background")
    desk.wait_for(lambda: desk.agents().get("luna", {}).get("session_id") not in (None, session))
    desk.model.on("moved-note", CLAUDE.call("send", to=["@bigboss"], text="Still here"))
    desk.send("luna", "moved-note")
    desk.wait_for(lambda: [message["from"] for message in desk.messages()] == ["ci", "luna"])

    desk.model.on("Who are you", CLAUDE.shell(f"{SCRIPTS}/hcom status --json > who.json"))
    desk.run("claude", "--bg", "Who are you", *CLAUDE.arguments)
    who = desk.wait_for(lambda: next((file.read_text() for file in desk.project.rglob("who.json")), ""))
    assert json.loads(who)["agent"] is None
