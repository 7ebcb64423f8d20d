import json

import pytest

from tests.real_tools.desk import SCRIPTS
from tests.real_tools.model_apis import Reply
from tests.real_tools.tools import ALL_TOOLS, CLAUDE, CODEX, GEMINI


def test_two_sessions_in_one_checkout_keep_their_mail_apart_through_clear_and_resume(desk):
    for note in ("first-note", "second-note", "third-note"):
        desk.model.on(note, Reply(f"Read {note}"))
    dev = desk.launch(CLAUDE, "dev")
    qa = desk.launch(CLAUDE, "qa")
    desk.send("qa", "first-note")
    qa.wait_for_text("Read first-note")

    desk.wait_for_status("qa", "listening")
    session = desk.agents()["qa"]["session_id"]
    qa.submit("/clear")
    desk.wait_for(lambda: desk.agents()["qa"]["session_id"] != session)
    desk.send("qa", "second-note")
    qa.wait_for_text("Read second-note")

    desk.wait_for_status("qa", "listening")
    session = desk.agents()["qa"]["session_id"]
    qa.submit("/exit")
    qa.wait_for_text("Exit code 0")
    resumed = desk.open("claude", "--resume", session)
    desk.wait_for_status("qa", "listening")
    desk.send("qa", "third-note")
    resumed.wait_for_text("Read third-note")

    assert "New hcom mail" not in dev.screen()
    assert desk.model.request_with("You are dev on hcom") is None


@pytest.mark.parametrize("tool", [CLAUDE, GEMINI], ids=lambda tool: tool.name)
def test_a_session_is_left_alone_until_it_runs_hcom_start(desk, tool):
    desk.launch_headless(CLAUDE, "Hello", "--as", "first")
    desk.hcom("hooks", "install", tool.name)

    def check_and_join(request):
        assert "on hcom" not in request and not desk.agents().keys() - {"first"}
        return tool.shell(f"{SCRIPTS}/hcom start --as luna")

    def work_as_mail_comes(request):
        desk.send("luna", "welcome-note")
        return tool.shell("true")

    desk.model.on("Join the others", tool.shell("true"), check_and_join, work_as_mail_comes)
    desk.run(tool.name, *tool.arguments, *tool.headless, "Join the others")
    assert desk.model.request_with("welcome-note")
    desk.wait_for_status("luna", "stopped")


@pytest.mark.parametrize("tool", ALL_TOOLS, ids=lambda tool: tool.name)
def test_a_subagent_writes_under_its_own_name_and_its_parent_outlives_it(desk, tool):
    name = {CLAUDE: "luna_general_purpose_1", CODEX: "luna_default_1", GEMINI: "luna_generalist_1"}[tool]
    if tool is CODEX:
        work = [tool.call("mcp__hcom__send", to=["@bigboss"], text="Report")]
    else:
        commands = ["--from boss -- Forged", f"--name {name} --from boss -- Forged", f"--name {name} -- Report"]
        work = [tool.shell(f"hcom send @bigboss {command}") for command in commands]
    finish = (
        Reply(tool="complete_task", arguments={"result": {"response": "Done"}}) if tool is GEMINI else Reply("Done")
    )
    desk.model.on("Do the small task", *work, finish)

    def work_on_once_it_has_ended(request):
        desk.wait_for(desk.messages)
        desk.wait_for_status(name, "stopped")
        desk.send("luna", "parent-note")
        return tool.shell("true")

    desk.model.on("Delegate", tool.subagent("Do the small task"), work_on_once_it_has_ended)
    desk.launch_headless(tool, "Delegate", "--as", "luna")

    assert [(message["from"], message["text"]) for message in desk.messages()] == [
        (name, "Report"),
        ("ci", "parent-note"),
    ]
    assert "Delegate" in desk.model.request_with("parent-note")
    assert tool is CODEX or desk.model.request_with("Subagents cannot use --from")


@pytest.mark.parametrize("tool", ALL_TOOLS, ids=lambda tool: tool.name)
def test_a_resumed_session_adds_its_new_turn_to_the_transcript(desk, tool):
    def exchanges():
        return [(one["user"], one["action"]) for one in json.loads(desk.hcom("transcript", "luna", "--json").stdout)]

    desk.model.on("Second task", Reply("Second answer"))
    desk.model.on("First task", Reply("First answer"))
    desk.launch_headless(tool, "First task", "--as", "luna")
    desk.wait_for_status("luna", "stopped")
    session = desk.hcom("list", "luna", "session_id").stdout.strip()
    resume = ("exec", "resume", session) if tool is CODEX else ("--resume", session, *tool.headless)
    desk.run(tool.name, *tool.arguments, *resume, "Second task")
    desk.wait_for_status("luna", "stopped")
    desk.wait_for(lambda: not list(desk.home.glob("hcom/uploads/*")))
    assert exchanges() == [("First task", "First answer"), ("Second task", "Second answer")]
