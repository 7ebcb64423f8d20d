import tomllib
from pathlib import Path

import pytest

from hcom_cli.tools.codex.launch import OPENING_PROMPT
from tests.support.live import BIN


def test_the_tool_gets_its_own_arguments_and_can_find_hcom(server, run_tool, agent):
    arguments = ["--model", "opus", "--as=luna", "--tag", "api", "--name", "title", "--", "--as", "text"]
    session = run_tool("claude", launch=arguments, CLAUDE_CODE_SESSION_ID="outer")
    assert session.arguments == ["--model", "opus", "--name", "title", "--", "--as", "text"]
    assert session.environment["HCOM_NAME"] == "api-luna"
    assert "CLAUDE_CODE_SESSION_ID" not in session.environment
    added = Path(session.environment["PATH"].split(":")[0])
    assert [file.resolve() for file in added.iterdir()] == [(BIN / "hcom").resolve()]
    assert (agent("api-luna")["tool"], agent("api-luna")["directory"]) == ("claude", str(server.cwd))
    assert server.json("hooks", "status", "claude", "--json")[0]["state"] == "installed"


@pytest.mark.parametrize(
    ("own", "opens"),
    [([], True), (["-m", "gpt", "--search"], True), (["Fix it"], False), (["resume", "--last"], False)],
)
def test_codex_gets_the_mcp_server_and_a_first_prompt_if_it_has_none(run_tool, own, opens):
    no_daemon, _, setting, *rest = run_tool("codex", launch=own).arguments
    mcp = tomllib.loads(setting)["mcp_servers"]["hcom"]
    assert (no_daemon, mcp["args"]) == ("--no-daemon", ["mcp"])
    assert {"HCOM_DIR", "HCOM_NAME"} <= set(mcp["env_vars"])
    assert rest == own + ["--", OPENING_PROMPT] * opens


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
        assert agent("luna")["status"] == "listening"
    finally:
        assert server.url in server.manage("stop").stdout


def test_a_handoff_is_in_the_first_session_and_a_long_one_says_where_the_rest_is(server, run_tool):
    bundle = server.hcom("bundle", "create", "Auth fix", "--description", "Expiry is unchecked. " * 500).stdout.strip()
    session = run_tool("gemini", launch=["--bundle", bundle.removeprefix("bundle:")])
    context = session.fire("session_start", source="startup")
    assert "Auth fix" in context and f"hcom bundle cat {bundle}" in context
    assert len(context.encode()) <= 8000
    assert "Auth fix" not in session.fire("session_start", source="compact")
