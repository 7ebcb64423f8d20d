import json

import pytest

from hcom_cli.shared.text.exchanges import exchange_text
from hcom_cli.shared.text.notices import MAIL_HEADING, NUDGE
from hcom_cli.transcripts.session_file import read_new
from tests.cli.transcripts.claude_session import REFUSED, ClaudeSession
from tests.cli.transcripts.session_files import catch_up, read_back, words


@pytest.fixture
def session():
    session = ClaudeSession()
    session.user("Fix the login")
    return session


@pytest.fixture
def stored(luna, session, tmp_path):
    return lambda detail="full": read_back(luna, "claude", session.write(tmp_path), detail)


@pytest.mark.parametrize("detail", ["normal", "full", "detailed"])
def test_all_that_the_user_typed_is_kept_at_every_level(session, stored, detail):
    asked = {"questions": [{"question": "Which clock?", "options": [{"label": "UTC"}]}]}
    session.call("AskUserQuestion", asked, details={"answers": {"Which clock?": "Always UTC"}})
    session.call("Bash", {"command": "npm i"}, REFUSED + "use pnpm", failed=True)
    session.queue("enqueue", "mind the cache")
    session.queue("remove")
    session.user("<bash-input>make check</bash-input>")
    session.user("<bash-stdout>fine</bash-stdout><bash-stderr></bash-stderr>")
    session.user("<command-name>/compact</command-name><command-args>keep the API</command-args>")
    session.user("<local-command-stdout>Compacted</local-command-stdout>")
    [exchange] = stored(detail)
    assert words(exchange) == ["Always UTC", "use pnpm", "mind the cache", "!make check", "/compact keep the API"]
    assert "User (asked: Which clock?): Always UTC" in exchange_text(exchange)
    assert "questions" not in exchange


def test_a_local_command_before_the_first_prompt_is_kept_and_takes_no_number(luna, tmp_path):
    session = ClaudeSession()
    session.add(
        "system",
        subtype="local_command",
        content="<command-name>/add-dir</command-name><command-args>../api</command-args>",
    )
    session.user("Fix the login")
    [exchange] = read_back(luna, "claude", session.write(tmp_path))
    assert (exchange["user"], words(exchange)) == ("Fix the login", ["/add-dir ../api"])


def test_what_was_typed_ahead_is_kept_once_unless_it_was_taken_back(session, stored):
    session.queue("enqueue", "joins the turn")
    session.queue("remove", "joins the turn")
    session.add(
        "attachment", attachment={"type": "queued_command", "commandMode": "prompt", "prompt": "joins the turn"}
    )
    session.queue("enqueue", "next turn")
    session.queue("dequeue")
    session.user("next turn")
    session.queue("enqueue", "taken back")
    session.queue("popAll")
    session.queue("enqueue", "<task-notification>done</task-notification>")
    session.queue("enqueue", "never reached")
    assert [(one["user"], words(one)) for one in stored()] == [
        ("Fix the login", []),
        ("joins the turn", []),
        ("next turn", ["never reached"]),
    ]


def test_only_the_users_words_are_labelled_as_theirs(session, stored):
    session.user([{"type": "text", "text": "<ide_opened_file>a.py</ide_opened_file>See this"}, {"type": "image"}])
    session.user("<task-notification><summary>Agent finished</summary></task-notification>")
    session.user("Hello from next door", isMeta=True, origin={"kind": "peer"})
    session.user(f"<task-notification></task-notification>\n<system-reminder>\nhcom: {NUDGE}\n</system-reminder>")
    mail = "[request #7] nova (agent) -> luna:\n| Review it"
    session.add("attachment", attachment={"type": "hook_additional_context", "content": [f"{MAIL_HEADING}\n\n{mail}"]})
    read = stored("normal")
    assert [one["user"] for one in read] == ["Fix the login", "See this\n[image]", "", "", ""]
    assert (read[3]["notice"], read[4]["mail"]) == ("Hello from next door", mail)
    assert exchange_text(read[4]).startswith("#5\n  Mail: [request #7] nova (agent)")


def test_plans_todos_tasks_and_summaries_are_kept(session, stored):
    session.call("ExitPlanMode", {"plan": "Plan A"}, REFUSED + "too big", failed=True)
    session.call("ExitPlanMode", {"plan": "Plan B"}, details={"plan": "Plan B, edited"})
    session.todos(parse="completed", test="pending")
    session.call("TaskCreate", {"subject": "Ship"}, "Task #4 created successfully: Ship")
    session.call("TaskUpdate", {"taskId": "4", "status": "in_progress"})
    session.user("So far: parsing", isCompactSummary=True)
    [exchange] = stored()
    assert exchange["plans"] == [
        {"text": "Plan A", "status": "rejected"},
        {"text": "Plan B, edited", "status": "approved"},
    ]
    assert exchange["todos"] == [{"text": "parse", "status": "completed"}, {"text": "test", "status": "pending"}]
    assert [tuple(task.values()) for task in exchange["tasks"]] == [("4", "Ship", "pending"), ("4", "", "in_progress")]
    assert exchange["summary"] == "So far: parsing"


def test_a_rewound_turn_keeps_its_number_and_gives_no_edits_or_todos(session, stored):
    fork = session.say("Done")
    session.user("Try it with a cache")
    session.edit("/repo/cache.py")
    session.todos(cache="pending")
    session.user("And warm it")
    for _ in range(20):
        session.say("Warming")
    session.tip = fork
    session.user("No cache after all")
    read = stored("detailed")
    assert [(one["position"], one.get("undone", False)) for one in read] == [
        (1, False),
        (2, True),
        (3, True),
        (4, False),
    ]
    assert (read[1]["files"], read[1]["edits"], read[1].get("todos")) == ([], [], None)
    assert exchange_text(read[1]).startswith("#2 (undone")


def undone(exchanges):
    return [one["user"] for one in exchanges if one.get("undone")]


@pytest.mark.parametrize(("origin", "expected"), [("human", ["A mistake"]), (None, [])])
def test_a_rewind_to_the_very_start_is_seen_in_versions_that_tell(luna, tmp_path, origin, expected):
    session = ClaudeSession()
    session.user("A mistake", turnOrigin=origin)
    session.say("Done")
    session.tip = None
    session.user("The real task", turnOrigin=origin)
    fork = session.say("Done")
    session.user("A detour", turnOrigin=origin)
    session.tip = fork
    session.user("Go on", turnOrigin=origin)
    assert undone(read_back(luna, "claude", session.write(tmp_path))) == [*expected, "A detour"]


def compact(session, after, **metadata):
    session.tip = None
    session.add("system", subtype="compact_boundary", logicalParentUuid=after, compactMetadata=metadata)
    session.user("So far: the login", isCompactSummary=True)


def test_summarising_part_of_a_session_undoes_nothing(session, stored):
    fork = session.say("Done")
    session.user("Add a cache")
    compact(session, fork, messagesSummarized=5)
    fork = session.say("Done")
    session.user("A detour")
    session.tip = fork
    session.user("Go on")
    assert undone(stored("full")) == ["A detour"]


def test_a_summary_or_command_that_follows_a_rewind_stands(session, stored):
    fork = session.say("Done")
    session.user("A detour")
    compact(session, fork, trigger="manual")
    fork = session.tip
    session.user("Another detour")
    session.tip = fork
    session.user("<bash-input>make check</bash-input>")
    session.user("Go on")
    read = stored("full")
    standing = [one for one in read if not one.get("undone")]
    assert undone(read) == ["A detour", "Another detour"]
    assert (standing[1]["summary"], words(standing[2])) == ("So far: the login", ["!make check"])


def test_a_command_that_was_interrupted_before_any_answer_is_kept(session, stored):
    session.user("<command-message>review</command-message><command-name>/review</command-name>")
    session.user("[Request interrupted by user]")
    assert stored("full")[-1]["user"] == "/review"


def test_going_back_to_a_branch_makes_it_stand_again(session, stored):
    fork = session.say("Done")
    session.user("First way")
    first = session.say("One")
    session.tip = fork
    session.user("Second way")
    session.tip = first
    session.user("Back to the first")
    assert [one["user"] for one in stored() if one.get("undone")] == ["Second way"]


def test_parallel_calls_compactions_and_missing_parents_undo_nothing(session, stored):
    fork = session.say("Two at once")
    session.edit("/repo/a.py")
    session.tip = fork
    session.edit("/repo/b.py")
    before, session.tip = session.tip, None
    session.add("system", subtype="compact_boundary", logicalParentUuid=before)
    session.user("Go on")
    session.tip = "not in this file"
    session.user("And on")
    assert [(one.get("undone"), len(one["files"])) for one in stored()] == [(None, 2), (None, 0), (None, 0)]


def test_a_subagents_edits_go_to_the_exchange_that_started_it(session, stored, tmp_path):
    child, older = ClaudeSession("c"), ClaudeSession("o")
    child.user("A subagent's own task")
    child.edit("/repo/by_child.py")
    child.call("Edit", {"file_path": "/repo/failed.py"}, "No match", failed=True)
    older.edit("/repo/by_older.py")
    for record in older.records:
        session.add("progress", data={"type": "agent_progress", "message": record})
    session.user("Meanwhile")
    session.say("Waiting")
    (folder := tmp_path / "session/subagents").mkdir(parents=True)
    (folder / "agent-1.jsonl").write_text(
        "".join(json.dumps(one | {"isSidechain": True}) + "\n" for one in child.records)
    )
    first, second = stored("detailed")
    assert (sorted(first["files"]), second["files"]) == (["/repo/by_child.py", "/repo/by_older.py"], [])
    assert first["edits"][0]["diff"].endswith("-old\n+new\n")
    assert "own task" not in str(first)
    early = [entry for entries, _ in read_new("claude", session.write(tmp_path), None, until=1) for entry in entries]
    assert "by_child" not in str(early)


def test_an_older_subagents_file_beside_the_session_is_read_only_if_the_session_names_it(session, stored, tmp_path):
    for name in ("ours", "theirs"):
        (child := ClaudeSession(name)).edit(f"/repo/{name}.py")
        lines = (json.dumps(record | {"isSidechain": True}) for record in child.records)
        (tmp_path / f"agent-{name}.jsonl").write_text("\n".join(lines))
    session.call("Task", {}, details={"agentId": "ours"})
    assert stored()[0]["files"] == ["/repo/ours.py"]


@pytest.mark.parametrize(
    ("named", "expected"), [("big.txt", "line\n" * 13_000), ("../../other.txt", "the start")], ids=["own", "other"]
)
def test_a_large_output_is_read_from_the_sessions_own_folder(session, stored, tmp_path, named, expected):
    (folder := tmp_path / "session/tool-results").mkdir(parents=True)
    (folder / "big.txt").write_text("line\n" * 13_000)
    (tmp_path / "other.txt").write_text("Not this session's")
    stub = f"<persisted-output>\nOutput too large. Full output saved to: {folder}/{named}\n</persisted-output>"
    session.call("Bash", {"command": "make"}, stub, details={"stdout": "the start"})
    assert stored("detailed")[0]["tools"][0]["output"] == expected


def test_damaged_lines_are_counted_and_two_records_on_a_line_are_both_read(luna, session, tmp_path):
    session.say("One")
    session.say("Two")
    prompt, one, two = map(json.dumps, session.records)
    (path := tmp_path / "session.jsonl").write_text(f'{{"cut\n{prompt}\n\n{one}{two}\n[1]\n{{"still being wri')
    [exchange] = read_back(luna, "claude", path)
    assert exchange["action"] == "One\n\nTwo"
    assert exchange_text(exchange).endswith("Could not be read: a damaged line (2)")
    assert catch_up("claude", path, {})["damaged"] == 2


def test_the_cursor_stays_small_and_one_without_the_newer_keys_goes_on(session, tmp_path):
    for number in range(300):
        fork = session.tip
        session.user(f"Step {number}")
        session.call("Write", {"file_path": "/repo/a.py", "content": "x" * 2000})
    cursor = catch_up("claude", session.write(tmp_path), {})
    assert len(json.dumps(cursor)) < 500
    older = {
        "offset": cursor["offset"],
        "checksum": cursor["checksum"],
        "state": {"exchange": cursor["state"]["exchange"]},
    }
    session.tip = fork
    prompt = session.user("Instead")
    entries = [entry for batch, _ in read_new("claude", session.write(tmp_path), older) for entry in batch]
    assert [entry["exchange"] for entry in entries if entry.get("undone")] == [older["state"]["exchange"]]
    assert [entry["exchange"] for entry in entries if entry["kind"] != "undo"] == [prompt]
