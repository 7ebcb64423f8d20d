import json

import anyio
import pytest
from mcp import Client, StdioServerParameters

from hcom_cli.shared.text.notices import HCOM_SPEAKS, MAIL_HEADING
from hcom_cli.workers.mailbox import PROMPT_BYTES
from tests.cli.workers.crew import agent_command
from tests.support.live import BIN, eventually

HOLD = "run until [ -e go ]; do sleep 0.05; done"


def test_a_task_is_a_request_whose_answer_is_the_last_words(crew, server):
    [worker] = server.json("spawn", "--acp", agent_command(), "--tag", "job", "--json", "--", "say All ported")
    name = worker["name"]
    assert name.startswith("job-") and worker["is_worker"] and worker["directory"] == str(server.cwd)
    assert crew.answer_to(worker["request_id"]) == "All ported"
    assert crew.replies(worker["request_id"])[0]["intent"] == "ack"

    by_itself = crew.person.send("First", [f"@{name}"], intent="request", sender="ci")["event_id"]
    assert crew.answer_to(by_itself) == "OK"
    crew.person.send("say Noted", [f"@{name}"])
    eventually(lambda: len(crew.prompts(name)) == 3 and not crew.agent(name)["unread_count"])
    crew.wait_for_status(name, "listening")
    first, second, _ = crew.prompts(name)
    assert first.startswith(HCOM_SPEAKS) and f"You are {name} on hcom" in first and first.endswith("| say All ported")
    assert (
        second.startswith(HCOM_SPEAKS) and MAIL_HEADING in second and "ported" not in second and "You are" not in second
    )
    assert [message["text"] for message in crew.person.messages() if message["from"] == name] in (
        ["All ported", "OK"],
        ["OK", "All ported"],
    )


def test_workers_that_ask_each_other_fall_silent_and_no_request_is_answered_twice(crew, server):
    crew.spawn("mate", "-n", 2)
    hcom = server.commands / "hcom"
    own = crew.ask("mate-1", f"run {hcom} send @mate-2 --intent request -- say Yours\nsay Asked")
    assert crew.answer_to(own) == "Asked"
    eventually(lambda: any("| Yours" in prompt for prompt in crew.prompts("mate-1")))
    request = crew.ask("mate-2", f"{HOLD}\nsay Last words")
    eventually(lambda: crew.agent("mate-2")["status_context"] == "tool")
    server.client("mate-2").send("By hand", intent="ack", reply_to=request)
    (server.cwd / "go").touch()
    for name in ("mate-1", "mate-2"):
        crew.wait_for_status(name, "listening")
    acks = [message["text"] for message in crew.person.messages() if message["intent"] == "ack"]
    assert sorted(acks) == ["Asked", "By hand", "Yours"]


@pytest.mark.parametrize("abilities", [("steer",), ("load",)])
def test_mail_comes_once_in_mid_turn_if_it_can_and_else_after_the_turn(crew, server, abilities):
    crew.spawn("luna", abilities=abilities)
    first = crew.ask("luna", f"{HOLD}\nsay One")
    eventually(lambda: crew.agent("luna")["status_context"] == "tool" and not crew.agent("luna")["unread_count"])
    second = crew.ask("luna", "say Two")
    if can_steer := "steer" in abilities:
        eventually(lambda: crew.log("luna", "_session/steering"))
        assert inbox_by_mcp(server) == "No unread mail."
    assert crew.agent("luna")["unread_count"] == 1
    (server.cwd / "go").touch()
    assert [crew.answer_to(first), crew.answer_to(second)] == ["Two" if can_steer else "One", "Two"]
    assert "\n".join(crew.prompts("luna")).count("| say Two") == 1
    assert len(crew.log("luna", "session/prompt")) == (1 if can_steer else 2)


def inbox_by_mcp(server):
    async def call():
        command = StdioServerParameters(command=str(BIN / "hcom"), args=["mcp", "--name", "luna"], env=server.env)
        async with Client(command) as client:
            return (await client.call_tool("inbox", {})).content[0].text

    return anyio.run(call)


def test_a_failed_turn_answers_nothing_and_its_work_comes_back_with_the_next_mail(crew, server):
    crew.spawn("luna")
    untaken = crew.ask("luna", "fail\nsay Done")
    failed = crew.wait_for_status("luna", "failed")
    assert (failed["status_detail"], failed["unread_count"]) == ("rate limit: Limit reached", 1)
    assert len(crew.prompts("luna")) == 1 and not crew.replies(untaken)
    (server.home / "mended").touch()
    crew.person.send("Try again", ["@luna"])
    assert crew.answer_to(untaken) == "Done"
    assert "You are luna" in crew.prompts("luna")[1]

    (server.home / "mended").unlink()
    taken = crew.ask("luna", "run true\nfail")
    assert crew.wait_for_status("luna", "failed")["unread_count"] == 0
    crew.person.send("say Finished", ["@luna"])
    assert crew.answer_to(taken) == "Finished"
    assert f"before you had answered #{taken}" in crew.prompts("luna")[-1]


def test_a_silent_turn_and_a_long_message_hold_up_nothing(crew):
    crew.spawn("luna")
    silent = crew.ask("luna", "say")
    eventually(lambda: crew.prompts("luna"))
    crew.wait_for_status("luna", "listening")
    long = crew.ask("luna", "say Skimmed\n" + "padding\n" * 40_000)
    assert crew.answer_to(long) == "Skimmed"
    assert crew.answer_to(crew.ask("luna", "say Next")) == "Next"
    _, start, last = crew.prompts("luna")
    assert len(start) < PROMPT_BYTES + 500 and "call the hcom inbox tool" in start and "padding" not in last
    assert not crew.replies(silent)


def test_its_commands_edits_and_todos_are_in_the_transcript_by_the_time_it_answers(crew, server):
    diff = {"type": "diff", "path": str(server.cwd / "a.py"), "oldText": "x = 1", "newText": "x = 2"}
    crew.spawn("luna")
    edit = json.dumps({"kind": "edit", "content": [diff]})
    crew.answer_to(crew.ask("luna", f"plan Port it\nrun echo hi\ncall {edit}\nsay Ported"))
    [exchange] = crew.person.transcript("luna", detail="detailed")
    assert exchange["mail"].endswith("| say Ported") and exchange["action"] == "Ported"
    assert exchange["todos"] == [{"text": "Port it", "status": "in_progress"}]
    assert exchange["tools"][0]["command"] == "echo hi"
    assert exchange["edits"][0]["diff"].endswith("@@ -1 +1 @@\n-x = 1\n+x = 2\n")


def test_released_mail_reaches_a_worker_although_newer_mail_has_passed_it(crew, server):
    server.stop()
    server.env["HCOM_MAX_HOPS"] = "1"
    server.start()
    crew.spawn("luna")
    nova = server.agent("nova")
    server.client("luna").get("inbox/", brake=True)
    nova.confirm([server.client("luna").send("Hello", ["@nova"])["event_id"]])
    assert nova.send("say Held", ["@luna"])["recipients"][0]["paused"]
    assert crew.answer_to(crew.person.send("say Passed", ["@luna"], intent="request", sender="ci")["event_id"])
    crew.wait_for_status("luna", "listening")
    server.hcom("release", "luna")
    eventually(lambda: "say Held" in crew.prompts("luna")[-1])
