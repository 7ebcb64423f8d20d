import json

import pytest

from hcom_cli.transcripts.session_file import TOOLS, tool_of
from tests.cli.transcripts.session_files import SAMPLES, exchanges, records, steps, texts, write

SESSIONS = [(tool, path) for tool in TOOLS for path in sorted((SAMPLES / tool).glob("transcript*.jsonl"))]


@pytest.mark.parametrize(("tool", "path"), SESSIONS)
def test_a_recorded_session_reads_as_expected(tool, path):
    expected = json.loads((SAMPLES / tool / "expected.json").read_text())["exchanges"]
    for exchange, wanted in zip(exchanges(tool, path), expected, strict=True):
        calls = steps(exchange, "tool")
        assert texts(exchange, "prompt") == [wanted["user"]]
        assert texts(exchange, "text")[-1] == wanted["final_answer"]
        assert texts(exchange, "context") == wanted["injected"]
        assert [call["tool"] for call in calls] == wanted["tools"]
        assert [edit["file"] for call in calls for edit in call.get("edits", [])] == wanted["edited_files"]
        for call, error in zip([call for call in calls if call["is_error"]], wanted["errors"], strict=True):
            assert error.pop("output_contains") in call["output"]
            assert error.items() <= call.items()


@pytest.mark.parametrize(("tool", "path"), SESSIONS)
def test_every_tool_gives_the_same_diffs(tool, path):
    diffs = [edit["diff"] for exchange in exchanges(tool, path) for step in exchange for edit in step.get("edits", [])]
    assert diffs == [
        "--- /home/user/project/auth.py\n+++ /home/user/project/auth.py\n@@ -1,2 +1,2 @@\n"
        ' def valid(token):\n-    return token == ""\n+    return token != ""\n',
        "--- /home/user/project/NOTES.md\n+++ /home/user/project/NOTES.md\n@@ -0,0 +1,1 @@\n"
        "+Expired tokens are not handled.\n",
    ]


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*/[te]*.jsonl")))
def test_a_file_shows_which_tool_wrote_it(path):
    assert tool_of(str(path)) == path.parent.name


def test_other_files_belong_to_no_tool(tmp_path):
    assert tool_of(__file__) is None
    assert tool_of(write(tmp_path, [{"type": "user", "name": "luna"}])) is None


def test_claude_wakes_are_exchanges_but_compaction_and_interruptions_are_not():
    read = exchanges("claude", SAMPLES / "claude/extra-wake-interrupt-compact.jsonl")
    assert len(read) == 9
    assert texts(read[1], "prompt") == ['Stop hook blocking error from command "Stop": WAKE_TWO hello']
    assert texts(read[2], "context")[0].endswith("WAKE_MID hello")
    assert steps(read[7], "tool")[0]["is_error"]


@pytest.mark.parametrize("name", ["transcript.jsonl", "extra-wake-interrupt-compact.jsonl"])
def test_older_claude_versions_read_the_same(tmp_path, name):
    path = SAMPLES / "claude" / name
    older = [{key: value for key, value in r.items() if key not in ("turnOrigin", "origin")} for r in records(path)]
    assert exchanges("claude", write(tmp_path, older)) == exchanges("claude", path)


def said(role, content, **more):
    return {"type": role, "message": {"role": role, "content": content}, **more}


def test_a_claude_slash_command_is_an_exchange_only_if_the_model_answers(tmp_path):
    session = [
        said("user", "<command-name>/model</command-name>"),
        said("user", "<local-command-stdout>Set</local-command-stdout>"),
        said(
            "user",
            "<command-message>r</command-message><command-name>/review</command-name><command-args>7</command-args>",
        ),
        said("user", "The command's own instructions", isMeta=True),
        said("user", "A subagent's task", isSidechain=True),
        said("assistant", [{"type": "text", "text": "Looks good"}]),
        said("assistant", [{"type": "text", "text": "API Error: 529"}], isApiErrorMessage=True),
    ]
    [exchange] = exchanges("claude", write(tmp_path, session))
    assert [(step["kind"], step["text"]) for step in exchange] == [
        ("prompt", "/review 7"),
        ("text", "Looks good"),
        ("error", "API Error: 529"),
    ]


def test_a_codex_command_that_ends_after_an_interruption_stays_in_its_turn():
    read = exchanges("codex", SAMPLES / "codex/extra-queue-interrupt.jsonl")
    assert len(read) == 8
    assert [step.get("text") or step.get("command") or step["kind"] for step in read[5]] == [
        "Slow job",
        "aborted",
        "sleep 4",
    ]


def test_gemini_keeps_removed_prompts_and_files_continuations_as_context():
    read = exchanges("gemini", SAMPLES / "gemini/extra-block-interrupt-error.jsonl")
    prompts = [texts(exchange, "prompt")[0] for exchange in read]
    assert prompts == [
        "Listen now",
        "What is left",
        "TYPED_DURING",
        "What is left",
        "Slow job",
        "Break now",
        prompts[1],
    ]
    assert texts(read[1], "context") == ["BLOCKED_WAKE"]
    assert steps(read[4], "tool")[0]["is_error"] and not texts(read[4], "text")
    assert "scripted failure" in texts(read[5], "error")[0]
