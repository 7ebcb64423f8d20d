import threading

import pytest

from tests.real_tools.model_apis import Reply
from tests.real_tools.terminal import PATIENCE_SECONDS
from tests.real_tools.tools import CLAUDE, CODEX, save


@pytest.mark.parametrize("tool", [CLAUDE, CODEX], ids=lambda tool: tool.name)
def test_mail_starts_a_turn_and_leaves_a_half_typed_prompt_alone(desk, tool):
    terminal = desk.launch(tool, "luna")
    terminal.type("half a thought")
    for note in ("first-note", "second-note"):
        desk.model.on(note, Reply(f"Woke for {note}"))
        assert "next turn" not in desk.send("luna", note)
        terminal.wait_for_text(f"Woke for {note}")
        desk.wait_for_status("luna", "listening")
    assert "half a thought" in terminal.screen()
    assert desk.model.request_with("half a thought") is None


def test_mail_waits_behind_a_permission_dialog_and_wakes_claude_after_escape(desk):
    save(desk.home / ".claude/settings.json", {"permissions": {"ask": ["Bash(touch:*)"]}})
    desk.model.on("Make the file", CLAUDE.shell("touch made"))
    desk.model.on("dialog-note", Reply("Woke after escape"))
    terminal = desk.launch(CLAUDE, "luna")
    terminal.submit("Make the file")
    desk.wait_for_status("luna", "blocked")
    terminal.wait_for_text("Do you want")

    desk.send("luna", "dialog-note")
    assert (desk.agents()["luna"]["status"], desk.agents()["luna"]["unread_count"]) == ("blocked", 1)
    assert "Do you want" in terminal.screen()

    terminal.press("Escape")
    terminal.wait_for_text("Woke after escape")
    assert not (desk.project / "made").exists()


def test_claude_is_woken_again_after_an_early_escape_and_the_mail_in_that_turn_is_not_lost(desk):
    cancelled = threading.Event()
    desk.model.on("first-note", lambda request: cancelled.wait(PATIENCE_SECONDS) and Reply("Too late"))
    terminal = desk.launch(CLAUDE, "luna")
    desk.send("luna", "first-note")
    desk.wait_for_model("first-note")

    terminal.press("Escape")
    desk.wait_for_status("luna", "listening")
    cancelled.set()
    desk.send("luna", "second-note")

    assert "first-note" in desk.wait_for_model("second-note")
