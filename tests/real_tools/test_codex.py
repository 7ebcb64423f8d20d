import re

import pytest

from hcom_cli.hooks.primer import HANDOFF_PROMPT
from tests.real_tools.desk import SCRIPTS
from tests.real_tools.model_apis import Reply
from tests.real_tools.tools import CODEX

BODY = 'Check {"a": [1, 2]} with `make test`'


@pytest.fixture
def asking(desk):
    """Codex's own default, by which it asks before it leaves its sandbox."""
    config = desk.home / ".codex/config.toml"
    config.write_text(config.read_text().replace('approval_policy = "never"', ""))


def wait_until_wakeable(desk, is_wakeable=True):
    desk.wait_for(lambda: desk.agents().get("nova", {}).get("wakeable") is is_wakeable)


def wait_for_detail(desk, status, text):
    desk.wait_for(lambda: (agent := desk.agents()["nova"])["status"] == status and text in agent["status_detail"])


def test_a_request_is_answered_with_no_dialog_but_a_change_to_files_asks(desk, asking):
    def acknowledge(request):
        request_id = int(re.findall(r"\[request #(\d+)", request)[-1])
        return CODEX.call("mcp__hcom__send", intent="ack", reply_to=request_id, text=f"Did: {BODY}")

    desk.model.on(BODY, acknowledge, Reply("Answered"))
    desk.model.on("Apply it", CODEX.call("mcp__hcom__apply_bundle", id="ffffffff"))
    terminal = desk.launch(CODEX, "nova")
    desk.hcom("send", "@nova", "--from", "ci", "--intent", "request", "--", BODY)
    terminal.wait_for_text("Answered")
    assert [desk.messages()[-1][key] for key in ("from", "intent", "text")] == ["nova", "ack", f"Did: {BODY}"]

    terminal.submit("Apply it")
    wait_for_detail(desk, "blocked", "apply_bundle")
    terminal.wait_for_text("Allow")


def test_after_clear_mail_waits_and_after_resume_it_wakes_the_thread_on_screen(desk):
    desk.model.on("second-note", Reply("Woke on screen"))
    terminal = desk.launch(CODEX, "nova")
    first = desk.agents()["nova"]["session_id"]
    terminal.submit("/clear")
    wait_until_wakeable(desk, False)
    assert "next turn" in desk.send("nova", "first-note")

    terminal.submit("A fresh start")
    arrival = desk.wait_for_model("first-note")
    assert "A fresh start" in arrival and "You are nova on hcom" in arrival
    desk.wait_for(lambda: desk.agents()["nova"]["unread_count"] == 0)

    terminal.submit(f"/resume {first}")
    terminal.wait_for_text("Say only that you are ready")
    wait_until_wakeable(desk)
    assert "next turn" not in desk.send("nova", "second-note")
    terminal.wait_for_text("Woke on screen")
    assert "A fresh start" not in desk.model.request_with("second-note")


def test_mail_waits_while_a_side_chat_is_open(desk):
    desk.model.on("A side question", Reply("A side answer"))
    desk.model.on("waiting-note", Reply("Woke on screen"))
    terminal = desk.launch(CODEX, "nova")
    terminal.submit("/side")
    wait_until_wakeable(desk, False)
    assert "next turn" in desk.send("nova", "waiting-note")
    terminal.wait_for_text("Side chat")
    terminal.submit("A side question")
    terminal.wait_for_text("A side answer")
    assert desk.model.request_with("waiting-note") is None

    terminal.press("C-c")
    terminal.wait_for_text("Archive")
    terminal.press("Right")
    terminal.submit("")
    terminal.wait_for_text("Woke on screen")
    assert "A side question" not in desk.model.request_with("waiting-note")


def test_a_resumed_thread_is_its_agent_before_any_prompt_and_no_other_agent_appears(desk):
    desk.model.on("welcome-note", Reply("Woke after the resume"))
    terminal = desk.launch(CODEX, "nova")
    thread = desk.agents()["nova"]["session_id"]
    for choice in ([thread], ["--last"], []):
        terminal.close_window()
        desk.wait_for_status("nova", "stopped")
        assert "No MCP servers" in desk.hcom("codex", "mcp", "list").stdout
        terminal = desk.open(SCRIPTS / "hcom", "codex", "resume", *choice)
        if not choice:
            terminal.wait_for_text("ago")
            terminal.submit("")
        wait_until_wakeable(desk)
        desk.wait_for_status("nova", "listening")
    desk.send("nova", "welcome-note")
    terminal.wait_for_text("Woke after the resume")
    assert list(desk.agents()) == ["nova"] and desk.hcom("list", "--stopped", "--names").stdout == ""


def test_the_status_gives_a_rate_limit_a_command_and_a_question(desk, asking):
    options = [{"label": label, "description": label} for label in ("Yes", "No")]
    question = {"id": "drop", "header": "Table", "question": "Drop the table?", "options": options}
    escalation = {"sandbox_permissions": "require_escalated", "justification": "To tidy up"}
    desk.model.on("Hit the limit", Reply(status=429))
    desk.model.on("Tidy up", CODEX.call("exec_command", cmd="touch tidied", **escalation))
    desk.model.on(
        "Plan it", Reply(tool="request_user_input", namespace="functions", arguments={"questions": [question]})
    )
    terminal = desk.launch(CODEX, "nova")
    terminal.submit("Hit the limit")
    wait_for_detail(desk, "failed", "rate limit")

    terminal.submit("Tidy up")
    wait_for_detail(desk, "blocked", "touch tidied")
    terminal.wait_for_text("Would you like")
    terminal.press("Escape")
    desk.wait_for_status("nova", "listening")

    terminal.submit("/plan Plan it")
    wait_for_detail(desk, "blocked", "Drop the table?")


def test_a_launch_with_a_long_handoff_starts_on_all_of_it(desk):
    steps = " ".join(f"step-{number}" for number in range(1500))
    desk.launch_headless(CODEX, "Hello", "--as", "author")
    bundle = desk.hcom("bundle", "create", "Auth fix", "--description", steps).stdout.strip()
    desk.open(SCRIPTS / "hcom", "codex", "--as", "nova", "--bundle", bundle)
    assert steps in desk.wait_for_model(HANDOFF_PROMPT)
