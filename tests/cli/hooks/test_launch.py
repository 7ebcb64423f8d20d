import json
import os
import signal
import sys
from pathlib import Path

import pytest

from hcom_cli.tools.claude.briefing_plugin import split
from tests.support.live import BIN, eventually

REVIVE = """
from hcom_cli.errors import Unreachable
from hcom_cli.sessions.local_server import revive_server
revive_server(Unreachable("Nothing answers."))
"""


def test_the_tool_gets_its_own_arguments_and_can_find_hcom(server, run_tool, agent):
    arguments = ["--model", "opus", "--as=luna", "--tag", "api", "--name", "title", "--", "--as", "text"]
    session = run_tool("claude", launch=arguments, CLAUDE_CODE_SESSION_ID="outer")
    assert session.arguments[2:] == ["--model", "opus", "--name", "title", "--", "--as", "text"]
    assert session.environment["HCOM_NAME"] == "api-luna"
    assert "CLAUDE_CODE_SESSION_ID" not in session.environment
    added = Path(session.environment["PATH"].split(":")[0])
    assert [file.resolve() for file in added.iterdir()] == [(BIN / "hcom").resolve()]
    assert (agent("api-luna")["tool"], agent("api-luna")["directory"]) == ("claude", str(server.cwd))
    assert server.json("hooks", "status", "claude", "--json")[0]["state"] == "installed"


def test_a_sender_is_told_that_codex_cannot_be_woken_before_its_first_prompt(server, run_tool):
    run_tool("codex", launch=["--as", "luna", "resume"])
    assert "next turn" in server.hcom("send", "@luna", "--", "Hello").stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--as", "luna"], "running in another session"),
        (["--as", "a b"], "cannot be an agent's name"),
        (["--as"], "expected one argument"),
        (["--bundle", "bundle:ffffffff"], "ffffffff"),
        (["--bg", "Work"], "/background"),
        (["--headless"], "hcom spawn"),
    ],
)
def test_a_launch_that_cannot_work_starts_nothing(server, join, arguments, cause):
    join("claude", "luna")
    result = server.hcom("claude", *arguments, status=1)
    assert cause in result.stderr and result.stdout == ""
    assert server.hcom("list", "--names").stdout == "luna\n"


def test_a_tool_that_is_not_installed_is_named(server):
    assert "no `gemini` on the PATH" in server.hcom("gemini", env={"PATH": str(server.home)}, status=1).stderr


def test_a_stopped_server_is_started_again_at_its_address(server, run_tool, agent):
    server.stop()
    try:
        run_tool("claude", launch=["--as", "luna"])
        assert agent("luna")["status"] == "active"
    finally:
        assert server.url in server.manage("stop").stdout


def test_a_server_that_the_launcher_started_comes_back_if_it_dies_but_not_once_it_is_stopped(server, join):
    def serving_process():
        return json.loads((server.state / "server.json").read_text())["pid"]

    server.stop()
    try:
        session, first = join("claude", "luna"), serving_process()
        os.kill(first, signal.SIGKILL)
        session.fire("prompt", prompt="Work")
        assert server.client(retry_seconds=60).status() and serving_process() != first
    finally:
        server.manage("stop")
    (server.state / "server-revival.json").unlink()
    last = serving_process()
    server.run([sys.executable, "-c", REVIVE])
    assert not (server.state / "server-revival.json").exists() and serving_process() == last


def test_a_handoff_is_in_the_first_request_only_and_in_no_argument(server, run_tool):
    description = "Expiry is unchecked. " * 1000
    bundle = server.hcom("bundle", "create", "Auth fix", "--description", description).stdout.strip()
    session = run_tool("codex", launch=["--bundle", bundle.removeprefix("bundle:")])
    context = session.fire("session_start", source="startup")
    assert description.strip() in context and f"hcom bundle cat {bundle}" in context
    assert session.screen == f"hcom: starting with the handoff {bundle}, Auth fix"
    assert "Expiry" not in str([session.arguments, session.environment])
    assert "Auth fix" not in session.fire("session_start", source="compact")


@pytest.mark.parametrize("text", ["A line\n" * 5000, "x" * 33_000, "😀" * 12_000, "short"], ids=lambda text: text[:5])
def test_claudes_parts_of_a_handoff_lose_nothing_and_each_fits_a_hook(text):
    parts = split(text)
    assert "".join(parts) == text and max(len(part.encode("utf-16-le")) // 2 for part in parts) < 9900


def test_claude_gets_the_mcp_server_with_only_the_harmless_tools_approved(run_tool):
    config, approvals, prompt = run_tool("claude", launch=["Fix it"]).arguments
    assert json.loads(config.removeprefix("--mcp-config="))["mcpServers"]["hcom"]["args"] == ["mcp"]
    assert "mcp__hcom__send," in approvals and "apply_bundle" not in approvals and "*" not in approvals
    assert prompt == "Fix it"


@pytest.mark.parametrize("arguments", [["mcp", "list"], ["--version"]])
def test_a_command_that_opens_no_session_joins_nothing(server, run_tool, arguments):
    assert run_tool("claude", launch=arguments).arguments == arguments
    assert server.lines("events") == [] and not (server.home / ".claude").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [([], "disableAllHooks"), (["--bare"], "--bare"), (["--setting-sources=project"], "--setting-sources")],
)
def test_hooks_that_are_off_are_told_at_launch_and_in_the_status(server, run_tool, agent, arguments, cause):
    (server.cwd / ".claude").mkdir()
    (server.cwd / ".claude/settings.json").write_text('\ufeff{"disableAllHooks": true}')
    assert cause in server.hcom("claude", *arguments).stderr
    session = run_tool("claude", launch=["--as", "luna", *arguments])
    assert agent("luna")["status"] == "blocked" and cause in agent("luna")["status_detail"]
    session.fire("session_start", source="startup")
    assert agent("luna")["status"] == "listening"


def test_a_launch_that_fails_is_never_listening(server, run_tool, agent):
    (server.root / "tools/claude").write_bytes(b"\0")
    assert "Cannot run" in server.hcom("claude", "--as", "luna", status=1).stderr
    eventually(lambda: agent("luna")["status"] == "stopped")
    assert "before any hook" in agent("luna")["status_detail"]
    assert "listening" not in server.hcom("events").stdout
