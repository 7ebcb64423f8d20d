import pytest

from hcom_cli.tools.workers import ACP, WORKER_TOOLS
from hcom_cli.workers.journal import Journal
from hcom_cli.workers.record import WorkerRecord
from tests.cli.transcripts.session_files import SAMPLES, exchanges, records, steps, texts


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.setenv("HCOM_DIR", str(tmp_path))

    def read(updates):
        journal = Journal(WorkerRecord("luna"), lambda: None)
        journal.begin_turn("Go")
        for update in updates:
            journal.take(update)
        journal.end_text()
        [exchange] = exchanges(ACP, journal.path)
        return exchange

    return read


@pytest.mark.parametrize("tool", WORKER_TOOLS)
def test_every_tools_recorded_updates_give_the_same_command_edit_and_words(read, tool):
    exchange = read(records(SAMPLES / ACP / f"updates-{tool}.jsonl"))
    command, write, *_ = steps(exchange, "tool")
    assert command["command"] == "touch x; echo hi; exit 3"
    # Gemini CLI reports a command that failed as completed.
    assert command["is_error"] == (tool != "gemini")
    file = f"/home/user/project/{tool}.txt"
    assert write["edits"] == [{"file": file, "diff": f"--- {file}\n+++ {file}\n@@ -0,0 +1,2 @@\n+a\n+b\n"}]
    assert texts(exchange, "text") == ["All done."]
    assert texts(exchange, "todos") == (["[in_progress] Do it"] if tool == "opencode" else [])


def test_pieces_of_text_and_of_output_are_joined_and_a_failed_edit_is_no_edit(read):
    def say(text):
        return {"sessionUpdate": "agent_message_chunk", "content": {"type": "text", "text": text}}

    def call(key, **fields):
        return {"sessionUpdate": "tool_call_update", "toolCallId": key, **fields}

    exchange = read(
        [
            *[say("One "), {"sessionUpdate": "usage_update"}, say("text")],
            call("a", kind="execute", title="ls", rawInput={"command": "/bin/bash -lc 'ls; rm x'"}),
            *[call("a", _meta={"terminal_output_delta": {"data": piece}}) for piece in ("a\n", "b\n")],
            call("a", status="completed", _meta={"terminal_exit": {"exit_code": 2}}),
            call("b", kind="edit", status="failed", content=[{"type": "diff", "path": "/x", "newText": "x"}]),
            say("Another"),
        ]
    )
    run, edit = steps(exchange, "tool")
    assert texts(exchange, "text") == ["One text", "Another"]
    assert (run["command"], run["output"], run["exit_code"]) == ("/bin/bash -lc 'ls; rm x'", "a\nb\n", 2)
    assert edit["is_error"] and "edits" not in edit
