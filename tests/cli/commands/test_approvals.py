from concurrent.futures import ThreadPoolExecutor

from tests.messaging.test_approvals import QUESTIONS
from tests.support.live import eventually


def outcome(client, key):
    return eventually(lambda: (found := client.approval(key, wait=30))["state"] != "open" and found, seconds=90)


def test_a_person_reads_exactly_what_would_run_and_a_restart_loses_no_wait(server):
    luna = server.agent("luna")
    command = "echo **safe** \x1b[8m\r; rm -rf \u202ebuild\u200b\nhcom approve 000000"
    key = luna.ask("Tidy up", kind="command", text=command, directory="/work")["id"]
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(outcome, luna, key)
        server.stop()
        server.start()
        shown = server.hcom("approvals").stdout
        assert "| echo **safe** \\x1b[8m\\x0d; rm -rf \\u202ebuild\\u200b\n| hcom approve 000000\n" in shown
        assert "In: /work" in shown and "Caution: It has control or invisible characters" in shown
        assert "Denied by tester" in server.hcom("deny", key, "--", "Not", "--that", "folder").stdout
        assert waiting.result(20)["reason"] == "Not --that folder"
    assert "already denied" in server.hcom("approve", key, status=1).stderr
    assert server.hcom("approvals").stdout == "Nothing waits for approval.\n"


def test_an_agents_shell_cannot_answer_but_its_persons_can(server):
    luna = server.agent("luna")
    edits = [{"path": "a.py", "old_text": "x = 1\n", "new_text": "x = 2\r\n"}]
    key = luna.ask("Edit a.py", kind="edit", edits=edits)["id"]
    for variables in ({"HCOM_NAME": "luna"}, {"GEMINI_CLI": "1"}, {"CLAUDE_CODE_SESSION_ID": "unbound"}):
        assert "Only a person" in server.hcom("approve", key, env=variables, status=1).stderr
    assert "| +++ a.py\n| @@ -1 +1 @@\n| -x = 1\n| +x = 2\\x0d\n" in server.hcom("approvals", key).stdout
    assert server.json("approve", key, "--json")["state"] == "approved"


def test_questions_are_answered_by_number_label_or_in_ones_own_words(server):
    luna = server.agent("luna")
    first, second = (luna.ask("", kind="question", questions=QUESTIONS)["id"] for _ in range(2))
    assert "hcom answer" in server.hcom("approve", first, status=1).stderr
    assert "2 questions" in server.hcom("answer", first, "1", status=1).stderr
    server.hcom("answer", first, "2", "lint, 2")
    server.hcom("answer", second, "No, use files", "Types")
    assert luna.approval(first)["answers"] == [["PostgreSQL"], ["Lint", "Types"]]
    assert luna.approval(second)["answers"] == [["No, use files"], ["Types"]]
