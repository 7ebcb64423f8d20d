import json

from hcom_cli.transcripts.session_file import read_new, tool_of
from tests.cli.transcripts.session_files import SAMPLES, catch_up, exchanges, read_back, records, words, write

HEADER = {"sessionId": "0a1b2c3d-4e", "projectHash": "f"}


def user(id, text):
    return {"id": id, "type": "user", "content": [{"text": text}]}


def model(id, text="", *calls):
    return {"id": id, "type": "gemini", "content": text, "toolCalls": list(calls)}


def call(name, arguments, output="ok", **fields):
    result = [{"functionResponse": {"response": {"output": output}}}]
    return {"name": name, "args": arguments, "status": "success", "result": result, **fields}


def test_a_chat_in_one_json_object_reads_like_a_log_and_again_when_it_is_rewritten(tmp_path):
    sample, path = SAMPLES / "gemini/transcript.jsonl", tmp_path / "session.json"
    messages = list({record["id"]: record for record in records(sample) if "id" in record}.values())
    stored, cursor = {}, None
    for count in (3, len(messages)):
        path.write_text(json.dumps({**HEADER, "messages": messages[:count]}, indent=2))
        cursor = catch_up("gemini", path, stored, cursor)
    assert tool_of(str(path)) == "gemini"
    assert [list(exchange.values()) for exchange in stored.values()] == exchanges("gemini", sample)
    assert list(read_new("gemini", str(path), cursor)) == []


def test_a_long_chat_in_one_object_is_sent_in_batches_and_counts_as_read_after_the_last(tmp_path):
    path = write(tmp_path, [{**HEADER, "messages": [user(str(number), "Go on") for number in range(1100)]}])
    batches = [(len(entries), cursor["offset"] > 0) for entries, cursor in read_new("gemini", path, None)]
    assert batches == [(500, False), (500, False), (100, True)]


def test_plans_todos_answers_steering_and_summaries_are_kept(luna, tmp_path):
    (chats := tmp_path / "chats").mkdir()
    (plan := tmp_path / "plan.md").write_text("The plan")
    session = [
        user("1", "Plan it"),
        model(
            "2",
            "",
            call("ask_user", {"questions": [{"question": "Which clock?"}]}, '{"answers": {"0": "UTC"}}'),
            call("exit_plan_mode", {}, f"Plan rejected. User feedback: shorter\n\nThe plan is stored at: {plan}"),
            call("exit_plan_mode", {}, f"Plan approved.\n\nThe approved implementation plan is stored at: {plan}"),
            call("write_todos", {"todos": [{"description": "Parse", "status": "pending"}]}),
        ),
        user("3", "User steering update:\n<user_input>\nmind the cache\n</user_input>\nInternal instruction"),
        user(
            "4",
            "I ran the following shell command:\n```sh\nls\n```\n\nThis produced the following result:\n```\na\n```",
        ),
        user("5", "<state_snapshot>So far</state_snapshot>"),
    ]
    [exchange] = read_back(luna, "gemini", write(chats, session))
    assert words(exchange) == ["UTC", "shorter", "mind the cache", "!ls"]
    assert exchange["plans"][-1] == {"text": "The plan", "status": "approved"}
    assert (exchange["todos"], exchange["summary"]) == ([{"text": "Parse", "status": "pending"}], "So far")


def test_a_rewind_undoes_turns_but_the_dropping_of_a_failed_turn_does_not(luna, tmp_path):
    session = [user("1", "a"), model("2", "A"), user("3", "b"), model("4", "B"), {"$rewindTo": "3"}]
    session += [user("5", "c"), {"$rewindTo": "5"}, {"id": "6", "type": "error", "content": "429"}]
    assert [one["user"] for one in read_back(luna, "gemini", write(tmp_path, session)) if one.get("undone")] == ["b"]


def test_a_subagents_edits_are_read_from_the_sessions_folder(luna, tmp_path):
    (folder := tmp_path / HEADER["sessionId"]).mkdir()
    shown = {"filePath": "/by_kid.py", "fileDiff": "\n@@ -1 +1 @@\n+x"}
    write(folder, [user("k", "Its task"), model("m", "", call("write_file", {}, resultDisplay=shown))])
    (path := tmp_path / "session-2026-0a1b2c3d.jsonl").write_text(json.dumps(user("1", "Delegate")) + "\n")
    assert [one["files"] for one in read_back(luna, "gemini", path)] == [["/by_kid.py"]]
