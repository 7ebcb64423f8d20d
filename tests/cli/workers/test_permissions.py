import json

import pytest

from hcom_cli.tools.workers import WORKER_TOOLS
from hcom_cli.workers.permissions import is_pre_approved
from tests.support.live import eventually


def test_a_person_allows_or_denies_each_call_and_the_model_hears_why(crew, server):
    crew.spawn("luna", abilities=["load"])
    request = crew.ask("luna", "ask touch allowed\nask touch denied")
    question = crew.question()
    assert (question["kind"], question["text"], question["directory"]) == ("command", "touch allowed", str(server.cwd))
    assert crew.agent("luna")["status"] == "blocked" and not (server.cwd / "allowed").exists()
    crew.person.approve(question["id"])
    crew.person.deny(crew.question()["id"], "Not that file")
    assert crew.answer_to(request) == "OK"
    assert [file.name for file in server.cwd.iterdir()] == ["allowed"]
    assert [line["choice"] for line in crew.log("luna") if "choice" in line] == ["allow_once", "reject_once"]
    assert "denied `touch denied`. Their reason: Not that file" in crew.prompts("luna")[1]

    # The scripted agent ends its turn at a denial with no words, as some tools do.
    request = crew.ask("luna", "ask touch denied")
    crew.person.deny(crew.question()["id"])
    assert crew.answer_to(request) == "OK" and "Go on without it" in crew.prompts("luna")[-1]


def test_an_edit_is_asked_with_its_diff_and_a_kill_withdraws_the_question(crew):
    crew.install("claude-agent-acp")
    crew.hcom("spawn", "claude", "--as", "luna")
    own = {"claudeCode": {"toolName": "mcp__hcom__send", "mcpServer": {"name": "hcom", "source": "dynamic"}}}
    edit = {"kind": "edit", "content": [{"type": "diff", "path": "/a.py", "oldText": "1\n", "newText": "2\n"}]}
    crew.ask("luna", "\n".join(f"call {json.dumps({'asks': True, **call})}" for call in [{"_meta": own}, edit]))
    question = crew.question()
    assert question["kind"] == "edit" and "-1\n+2" in question["text"]
    crew.hcom("kill", "luna")
    eventually(lambda: not list(crew.person.approvals()))
    assert [line.get("choice") for line in crew.log("luna")].count("allow_once") == 1


def request_of(tool, server, name):
    """As each tool was seen to ask before a call of an MCP server's tool."""
    calls = {
        "claude": {
            "_meta": {
                "claudeCode": {"toolName": f"mcp__{server}__{name}", "mcpServer": {"name": server, "source": "dynamic"}}
            }
        },
        "codex": {"_meta": {"is_mcp_tool_call": True}, "rawInput": {"server": server, "tool": name}},
        "gemini": {"_meta": {"gemini-cli": {"mcp": {"server_name": server, "tool_name": name}}}},
        "qwen": {"_meta": {"toolName": f"mcp__{server}__{name}", "provenance": "mcp", "serverId": server}},
    }
    return {"toolCall": calls[tool], "_meta": {"is_mcp_tool_approval": True}}


@pytest.mark.parametrize("tool", [name for name, row in WORKER_TOOLS.items() if row.own_call])
def test_only_our_harmless_tools_are_approved_and_only_by_what_the_tool_wrote(tool):
    proof = WORKER_TOOLS[tool].own_call
    assert is_pre_approved(request_of(tool, "hcom", "send"), proof)
    for server, name in [("other", "send"), ("hcom", "spawn"), ("hcom", "kill"), ("hcom", "apply_bundle")]:
        assert not is_pre_approved(request_of(tool, server, name), proof)
    claimed = {"title": "mcp__hcom__send", "name": "mcp__hcom__send", "rawInput": {"server": "hcom", "tool": "send"}}
    assert not is_pre_approved({"toolCall": claimed}, proof)
