import json
import signal
import subprocess

import pytest

from tests.support.live import BIN, SAMPLES, Machine, eventually, postgres_execute


def test_with_the_server_down_hooks_are_silent_and_everything_catches_up_later(server, join, agent):
    session = join("claude", "luna")
    server.stop()
    session.transcript.write_bytes((SAMPLES / "claude/transcript.jsonl").read_bytes())
    assert [session.fire(moment) for moment in ("prompt", "after_tool", "turn_end", "approval")] == [""] * 4

    server.start()
    eventually(lambda: agent("luna")["status"] == "blocked")
    eventually(lambda: len(server.client().get("agents/luna/transcript/")["results"]) == 3)


def test_a_hook_gives_up_on_a_server_that_hangs(server, join, send):
    session = join("claude", "luna")
    session.fire("prompt", prompt="Work")
    send("luna", "note")
    server.process.send_signal(signal.SIGSTOP)
    try:
        assert session.fire("after_tool") == ""
    finally:
        server.process.send_signal(signal.SIGCONT)
    assert "note" in session.fire("after_tool")


def test_mail_that_a_hook_could_not_write_stays_unread(server, send, agent):
    server.hcom("start", "--as", "luna", env={"CLAUDE_CODE_SESSION_ID": "s"})
    send("luna", "note")
    hook = server.spawn("hook", "claude", stdin=subprocess.PIPE)
    hook.stdout.close()
    _, errors = hook.communicate(json.dumps({"hook_event_name": "PostToolBatch", "session_id": "s"}))
    assert (hook.returncode, errors, agent("luna")["unread_count"]) == (0, "", 1)
    server.hcom("hook", "claude", input=json.dumps({"hook_event_name": "SessionEnd", "session_id": "s"}))


@pytest.mark.parametrize("payload", [b"", b"[]", b"\xff{", b'{"hook_event_name": "Stop", "session_id": 7}'])
def test_a_payload_that_makes_no_sense_is_passed_over(tmp_path, payload):
    result = Machine(tmp_path).hcom("hook", "claude", input=payload)
    assert result.stdout + result.stderr == ""


@pytest.mark.parametrize("event", ["SessionStart", "PostToolBatch"])
def test_a_session_that_has_not_joined_loads_no_heavy_library(tmp_path, event):
    payload = json.dumps({"hook_event_name": event, "session_id": "s"})
    imports = Machine(tmp_path).run(
        [BIN / "hcom", "hook", "claude"], input=payload, env={"PYTHONPROFILEIMPORTTIME": "1"}
    )
    loaded = {line.rpartition("|")[2].strip() for line in imports.stderr.splitlines()}
    assert "hcom_cli.hooks.identity" in loaded
    assert not loaded & {"requests", "argparse", "subprocess", "mcp", "dataclasses", "typing"}


@pytest.mark.parametrize("event", ["PreToolUse", "PostToolBatch"])
def test_a_joined_session_with_no_mail_loads_no_http_library(server, join, event):
    session = join("claude", "luna")
    eventually(lambda: list(server.state.glob("watchers/*")))
    session.fire("prompt")
    imports = session.run_hook(event, {"tool_name": "Bash", "tool_input": {"command": "ls"}}, profiled=True)[
        1
    ].read_text()
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "hcom_cli.hooks.turns" in loaded
    assert not loaded & {"requests", "argparse", "subprocess", "typing", "pathlib"}


@pytest.mark.parametrize("tool", ["claude", "codex"])
def test_in_a_sandbox_the_error_names_it_and_the_mcp_tools(tmp_path, tool):
    variable = {"claude": "SANDBOX_RUNTIME", "codex": "CODEX_SANDBOX_NETWORK_DISABLED"}[tool]
    error = Machine(tmp_path).hcom("list", env={variable: "1"}, status=1).stderr
    assert f"sandbox of {tool.title()}" in error and "MCP tools" in error and "No hcom server" not in error


def empty_store(server):
    if server.database:
        postgres_execute(f"DROP DATABASE {server.database} WITH (FORCE)")
        postgres_execute(f"CREATE DATABASE {server.database}")
    for file in server.state.glob("store.sqlite3*"):
        file.unlink()


def test_after_an_older_backup_is_restored_live_sessions_catch_up(server, join, send, agent):
    older = join("claude", "luna")
    server.manage("backup", server.root / "backup")
    newer = join("claude", "nova")
    for name, session in [("luna", older), ("nova", newer)]:
        session.transcript.write_bytes((SAMPLES / "claude/transcript.jsonl").read_bytes() + name.encode() + b"\n")
        send(name, "lost-note")
        assert "lost-note" in session.fire("prompt", prompt="Work")
        eventually(lambda name=name: len(list(server.client().transcript(name))) == 3)

    server.stop()
    empty_store(server)
    server.manage("restore", server.root / "backup")
    server.start()

    for name, session in [("luna", older), ("nova", newer)]:
        session.fire("turn_end")
        eventually(lambda name=name: name in server.hcom("list", "--names").stdout)
        send(name, "new-note")
        assert "new-note" in session.fire("after_tool")
        eventually(lambda name=name: len(list(server.client().transcript(name))) == 3)
