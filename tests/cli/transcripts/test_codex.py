import json

from hcom_cli.transcripts.session_file import tool_of
from tests.cli.transcripts.session_files import SAMPLES, read_back, records, words, write

PATCH = "*** Begin Patch\n*** Update File: a.py\n@@\n-old\n+new\n*** Add File: b.py\n+b\n*** End Patch\n"


def event(type, **fields):
    return {"type": "event_msg", "payload": {"type": type, **fields}}


def item(turn, type, **fields):
    return event("item_completed", turn_id=turn, item={"type": type, **fields})


def prompt(turn, text):
    return item(turn, "UserMessage", content=[{"type": "text", "text": text}])


def call(name, arguments, output="ok"):
    given = {"input": arguments} if isinstance(arguments, str) else {"arguments": json.dumps(arguments)}
    return [
        {"type": "response_item", "payload": {"type": "function_call", "call_id": name, "name": name, **given}},
        {"type": "response_item", "payload": {"type": "function_call_output", "call_id": name, "output": output}},
    ]


def test_a_thread_without_items_reads_like_one_with_them(luna, nova, tmp_path):
    sample, older = SAMPLES / "codex/transcript-direct-tools.jsonl", []
    for record in records(sample):
        if not (done := record["payload"].get("item")):
            older.append(record)
        elif kind := {"UserMessage": "user_message", "AgentMessage": "agent_message"}.get(done["type"]):
            older.append(event(kind, message=done["content"][0]["text"]))

    def gist(exchange):
        calls = [(tool["name"], tool.get("command"), tool["is_error"]) for tool in exchange["tools"]]
        return exchange["user"], exchange["action"], exchange["files"], exchange["injected"], calls

    old, new = (
        read_back(luna, "codex", write(tmp_path, older), "detailed"),
        read_back(nova, "codex", sample, "detailed"),
    )
    assert list(map(gist, old)) == list(map(gist, new))


def test_the_first_format_is_read(luna, tmp_path):
    result = json.dumps({"output": "Success. Updated", "metadata": {"exit_code": 0}})
    path = write(
        tmp_path,
        [
            {"id": "1", "instructions": None},
            {"record_type": "state"},
            {"type": "message", "role": "user", "content": [{"text": "<environment_context></environment_context>"}]},
            {"type": "message", "role": "user", "content": [{"text": "Fix it"}]},
            *(record["payload"] for record in call("shell", {"command": ["apply_patch", PATCH]}, result)),
            {"type": "message", "role": "assistant", "content": [{"text": "Fixed"}]},
        ],
    )
    [exchange] = read_back(luna, tool_of(path), path)
    assert (exchange["user"], exchange["action"], exchange["files"]) == ("Fix it", "Fixed", ["a.py", "b.py"])


def test_plans_todos_answers_summaries_and_searches_are_kept(luna, tmp_path):
    asked = {"questions": [{"id": "clock", "question": "Which clock?"}, {"id": "tz", "question": "Which zone?"}]}
    session = [
        prompt("1", "# Context from my IDE setup:\n\n## Open tabs:\n- a.py\n\n## My request for Codex:\nPlan it"),
        *call("request_user_input", asked, json.dumps({"answers": {"clock": {"answers": ["UTC"]}}})),
        item("1", "Extension", kind="web.search", query="jwt expiry"),
        item("1", "Plan", text="The plan"),
        *call("update_plan", {"plan": [{"step": "Parse", "status": "in_progress"}]}),
        prompt("2", "Implement the plan."),
        *call("exec", """await tools.update_plan({plan: [{status: 'completed', step: "Say \\"hi\\""}]});"""),
        item("shell", "CommandExecution", source="user_shell", command=["bash", "-lc", "make check"]),
        {"type": "compacted", "payload": {"message": "So far"}},
        {"type": "compacted", "payload": {"message": ""}},
    ]
    first, second = read_back(luna, "codex", write(tmp_path, session))
    assert (first["user"], words(first), first["questions"]) == ("Plan it", ["UTC"], ["Which zone?"])
    assert (first["plans"], first["tools"][0]["name"]) == ([{"text": "The plan", "status": "approved"}], "web.search")
    assert first["todos"] == [{"text": "Parse", "status": "in_progress"}]
    assert second["todos"] == [{"text": 'Say "hi"', "status": "completed"}]
    assert (words(second), second["summary"], second["unread"]) == (["!make check"], "So far", ["an encrypted summary"])


def test_a_rollback_counts_the_turns_that_still_stand(luna, tmp_path):
    session = [prompt("1", "a"), prompt("2", "b"), prompt("3", "c"), event("thread_rolled_back", num_turns=1)]
    session += [prompt("4", "d"), event("thread_rolled_back", num_turns=2), prompt("5", "e")]
    assert [one["user"] for one in read_back(luna, "codex", write(tmp_path, session)) if not one.get("undone")] == [
        "a",
        "e",
    ]


def test_a_subagents_own_edits_are_read_from_its_rollout(luna, tmp_path):
    def change(thread, path):
        record = item("t", "FileChange", id=path, changes={path: {"type": "add", "content": "x"}})
        record["payload"]["thread_id"] = thread
        return record

    for day in ("01", "02"):
        (tmp_path / "2026/01" / day).mkdir(parents=True)
    child = [{"type": "session_meta", "payload": {"id": "kid", "thread_source": "subagent"}}]
    child += [change("parent", "/copied.py"), change("kid", "/by_kid.py")]
    (tmp_path / "2026/01/02/rollout-time-kid.jsonl").write_text("".join(json.dumps(one) + "\n" for one in child))
    session = [prompt("1", "Delegate"), item("1", "SubAgentActivity", kind="started", agent_thread_id="kid")]
    [exchange] = read_back(luna, "codex", write(tmp_path / "2026/01/01", session))
    assert (exchange["files"], exchange["tools"][0]["name"]) == (["/by_kid.py"], "subagent")
