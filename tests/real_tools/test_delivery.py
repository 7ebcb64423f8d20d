import json

import pytest

from tests.real_tools.model_apis import Reply
from tests.real_tools.tools import ALL_TOOLS, CLAUDE, GEMINI

LONG_CALL = "touch started; until [ -e finish ]; do sleep 0.1; done; exit 3"


def last_exchange(desk):
    """Its prompt, its answer and how many calls failed."""
    last = json.loads(desk.hcom("transcript", "luna", "--json", "--detailed").stdout)[-1]
    return last["user"], last["action"], len(last["errors"])


@pytest.mark.parametrize("tool", ALL_TOOLS, ids=lambda tool: tool.name)
def test_mail_sent_during_a_long_tool_call_arrives_in_order_and_once(desk, tool):
    desk.model.on("Run the slow job", tool.shell(LONG_CALL), tool.shell("echo next-step"), Reply("Job finished"))
    terminal = desk.launch(tool, "luna")
    terminal.submit("Run the slow job")
    desk.wait_for((desk.project / "started").exists)
    notes = ["first-note", "second-note", "third-note"]
    for note in notes:
        desk.send("luna", note)
    assert (desk.agents()["luna"]["status"], desk.agents()["luna"]["unread_count"]) == ("active", 3)

    (desk.project / "finish").touch()
    terminal.wait_for_text("Job finished")
    desk.wait_for_status("luna", "listening")

    arrival = desk.model.request_with("first-note")
    assert "You are luna on hcom" in arrival and "next-step" not in arrival
    assert sorted(notes, key=arrival.index) == notes
    assert [max(request.count(note) for request in desk.model.requests) for note in notes] == [1, 1, 1]
    assert desk.agents()["luna"]["unread_count"] == 0
    desk.wait_for(lambda: last_exchange(desk) == ("Run the slow job", "Job finished", 1))

    terminal.close_window()
    desk.wait_for_status("luna", "stopped")


def test_mail_that_lands_during_the_last_reply_continues_a_headless_run(desk):
    def finish_as_mail_comes(request):
        desk.send("luna", "late-note")
        return Reply("Finished")

    desk.model.on("Do the job", finish_as_mail_comes)
    desk.model.on("late-note", Reply("Saw the late note"))
    assert "Saw the late note" in desk.launch_headless(CLAUDE, "Do the job", "--as", "luna").stdout
    desk.wait_for_status("luna", "stopped")


def test_an_idle_gemini_gets_mail_at_its_next_turn_and_the_sender_is_told_so(desk):
    terminal = desk.launch(GEMINI, "luna")
    assert "next turn" in desk.send("luna", "waiting-note")
    assert desk.agents()["luna"]["unread_count"] == 1

    desk.model.on("waiting-note", GEMINI.shell("hcom send @bigboss -- Got it"), Reply("Answered"))
    terminal.submit("Carry on")
    terminal.wait_for_text("Answered")
    assert (desk.messages()[-1]["from"], desk.messages()[-1]["text"]) == ("luna", "Got it")
