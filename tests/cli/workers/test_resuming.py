import os
import pty
from pathlib import Path

import pytest

from tests.support.live import eventually


@pytest.mark.parametrize("abilities", [("fork",), ("steer",)])
def test_a_fork_has_the_history_by_the_tools_own_fork_or_else_by_a_handoff(checkout, crew, abilities):
    crew.spawn("luna", abilities=abilities)
    crew.answer_to(crew.ask("luna", "Remember the pineapple"))
    crew.hcom("f", "luna", "--as", "nova", "--", "Go on")
    [prompt] = eventually(lambda: crew.prompts("nova"))
    copied = [line["sessionId"] for line in crew.log("nova", "session/fork")]
    assert copied == ([crew.agent("luna")["session_id"]] if "fork" in abilities else [])
    assert "You are nova" in prompt and ("pineapple" in prompt) == (not copied)
    assert crew.agent("luna")["status"] == "listening"


def test_a_tool_that_cannot_load_a_session_is_resumed_from_a_handoff(checkout, crew):
    crew.spawn("luna", abilities=["steer"])
    crew.answer_to(crew.ask("luna", "Remember the pineapple"))
    crew.hcom("kill", "luna")
    assert "stands in for it" in crew.hcom("resume", "luna").stderr
    crew.answer_to(crew.ask("luna", "Go on"))
    assert "pineapple" in crew.prompts("luna")[-1]


@pytest.mark.parametrize(("tool", "adapter"), [("claude", "claude-agent-acp"), ("qwen", "qwen")])
def test_terminal_ends_the_worker_and_opens_its_session_in_the_tool(crew, server, tool, adapter):
    screen = 'echo "$HCOM_NAME $*" > "$HOME/opened"'
    crew.install(adapter)
    crew.hcom("spawn", tool, "--as", "luna")
    crew.answer_to(crew.ask("luna", "Hello"))
    session = crew.agent("luna")["session_id"]
    crew.install(tool, screen)
    assert "there is none here" in crew.hcom("resume", "luna", "--terminal", status=1).stderr and crew.runner()

    terminal = pty.openpty()
    resumed = server.spawn("resume", "luna", "--terminal", stdin=terminal[1])
    assert resumed.communicate(timeout=30) and resumed.returncode == 0
    for descriptor in terminal:
        os.close(descriptor)
    opened = (server.home / "opened").read_text()
    assert opened.startswith("luna ") and f"--resume {session}" in opened
    assert crew.processes() == [] and not crew.wait_for_status("luna", "stopped")["is_worker"]


def test_a_take_over_moves_the_work_and_stops_nobody_if_the_tool_does_not_start(checkout, crew):
    crew.spawn("luna")
    request = crew.ask("luna", "run echo two > a.txt\nfail")
    crew.wait_for_status("luna", "failed")
    refusal = crew.spawn("nova", "--take-over", "luna", abilities=["logged-out"], status=1)
    assert "not logged in" in refusal.stderr and crew.agent("luna")["status"] == "failed"

    (crew.server.home / "mended").touch()
    crew.spawn("nova", "--take-over", "luna", "--worktree", env={"HCOM_MAX_WORKERS": "1"})
    assert eventually(lambda: crew.replies(request))[0]["from"] == "nova"
    assert "You take over from luna" in crew.prompts("nova")[0]
    assert (Path(crew.agent("nova")["directory"]) / "a.txt").read_text() == "two\n"
    eventually(lambda: {process.environ()["HCOM_NAME"] for process in crew.processes()} == {"nova"})
