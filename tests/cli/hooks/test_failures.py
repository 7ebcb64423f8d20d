import json
import signal
import subprocess

import pytest

from tests.support.live import BIN, SAMPLES, Machine, eventually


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
