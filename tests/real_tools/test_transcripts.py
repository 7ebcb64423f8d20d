import json

import pytest

from tests.real_tools.model_apis import Reply
from tests.real_tools.tools import ALL_TOOLS, CLAUDE, CODEX, GEMINI


def set_todo(tool, text):
    if tool is CODEX:
        return tool.call("update_plan", plan=[{"step": text, "status": "pending"}])
    if tool is CLAUDE:
        return Reply(tool="TaskCreate", arguments={"subject": text, "description": text})
    return Reply(tool="write_todos", arguments={"todos": [{"description": text, "status": "pending"}]})


def write_file(tool, path):
    if tool is CODEX:
        patch = json.dumps(f"*** Begin Patch\n*** Add File: {path}\n+x\n*** End Patch\n")
        return Reply(tool="exec", namespace="functions", arguments=f"text(await tools.apply_patch({patch}));")
    return Reply(tool="Write" if tool is CLAUDE else "write_file", arguments={"file_path": str(path), "content": "x\n"})


@pytest.mark.parametrize("tool", ALL_TOOLS, ids=lambda tool: tool.name)
def test_a_transcript_has_the_todos_a_large_output_and_a_subagents_edit(desk, tool):
    path = desk.project / "by_subagent.py"
    done = Reply(tool="complete_task", arguments={"result": {"response": "Done"}}) if tool is GEMINI else Reply("Done")

    def finish(request):
        desk.wait_for(path.exists)
        return tool.shell("seq 12000; sleep 1")

    # Both tools have their todo lists switched off by default.
    desk.environment["CLAUDE_CODE_ENABLE_TODO_TOOLS"] = "1"
    config = desk.home / ".codex/config.toml"
    config.write_text(f"tools.update_plan.enabled = true\n{config.read_text()}")
    desk.model.on("Do the small task", write_file(tool, path), done)
    desk.model.on("Delegate", set_todo(tool, "Check expiry"), tool.subagent("Do the small task"), finish)
    desk.launch_headless(tool, "Delegate", "--as", "luna")

    first, *others = json.loads(desk.hcom("transcript", "luna", "--detailed", "--json").stdout)

    assert (first["user"], first["files"]) == ("Delegate", [str(path)])
    assert not any(other["user"] for other in others)
    assert any("\n7500\n" in call.get("output", "") for call in first["tools"])
    assert [todo["text"] for todo in first.get("todos") or first["tasks"]] == ["Check expiry"]
