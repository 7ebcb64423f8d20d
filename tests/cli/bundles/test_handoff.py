import json
import shutil

from tests.bundles.making import GITHUB_TOKEN
from tests.cli.bundles.project import AUTH, Project, line_of
from tests.support.live import Server

HANDOFF = ("handoff", "@nova", "--name", "luna", "--title", "Auth fix", "--description", "Expiry is left")


def test_all_is_there_in_another_clone_after_the_author_and_its_folder_are_gone(server, project, tmp_path):
    reader, nova = project.clone("reader"), server.agent("nova")
    transcript = project.start_luna()
    nova.send("Please fix the token check", ["@luna"])
    project.write({"auth.py": AUTH + "fixed\n"})
    project.hcom(*HANDOFF)
    project.hcom("stop", "luna")
    shutil.rmtree(project.root)
    transcript.unlink()

    (mail,) = nova.inbox()
    bundle = mail["bundle_id"]
    assert mail["intent"] == "request"
    text = reader.cat(bundle, folder="src")
    assert "Drift: you are at the same commit. Files: 1 changed, 1 unchanged." in text
    assert line_of(text, "auth.py").endswith(") changed (+0 -1 lines)")
    for said in (
        "Fix the token check in auth.py",
        "I wrote NOTES.md.",
        "belongs in valid()",
        "Please fix the token check",
    ):
        assert said in text
    assert reader.hcom("bundle", "file", bundle, "auth.py").stdout == AUTH + "fixed\n"
    assert reader.hcom("bundle", "file", bundle, "../NOTES.md", folder="src").stdout == "notes\n"
    reader.git("apply", input=reader.hcom("bundle", "file", bundle, "auth.py", "--diff").stdout)
    assert "Files: 2 unchanged." in reader.cat(bundle)

    reader.hcom("bundle", "export", bundle, "-o", "../out.zip")
    with Server(tmp_path / "elsewhere") as elsewhere:
        abroad = Project(elsewhere.start(), reader.root)
        for _ in range(2):
            assert abroad.hcom("bundle", "import", "../out.zip").stdout == f"{bundle}\n"
        here, there = (json.loads(one.cat(bundle, "--json", "--contents")) for one in (reader, abroad))
        assert there == here | {"imported": True, "event_id": 1}
        assert "not a bundle export" in abroad.hcom("bundle", "import", "auth.py", status=1).stderr


def test_a_dry_run_shows_what_would_go_and_the_next_handoff_extends_the_last(server, project):
    project.start_luna()
    nova = server.agent("nova")
    project.write({".env": "A=1\n"})
    preview = project.hcom(*HANDOFF, "--changed", "--dry-run").stdout
    for line in ("Transcript: 1-3:full", "  auth.py (391 B)", "  .env (not saved: a key or .env file)"):
        assert line in preview.splitlines()
    assert (nova.inbox(), server.json("bundle", "--json")) == ([], [])
    first, second = (server.json(*HANDOFF, "--json")["bundle_id"] for _ in range(2))
    shown = server.json("bundle", second, "--json")
    assert (shown["extends"], shown["exchange_count"], shown["file_count"]) == (first, 0, 0)


def test_an_edited_file_outside_the_checkout_is_not_taken_unasked(server, project):
    (private := server.home / "diary.txt").write_text("private")
    files = (str(private), f"{server.env['HOME']}/.claude/plans/login.md")
    edit = {"exchange": "1", "key": "1", "kind": "tool", "edits": [{"file": file, "diff": ""} for file in files]}
    server.agent("luna").post("agents/luna/transcript/", {"entries": [edit]})
    server.agent("nova")
    result = project.hcom(*HANDOFF, "--json")
    assert f"{private} was edited but lies outside this checkout" in result.stderr
    assert "login.md" not in result.stderr
    assert server.json("bundle", json.loads(result.stdout)["bundle_id"], "--json")["file_count"] == 0


def test_a_stopped_agents_work_can_be_prepared_and_bundled_by_the_printed_command(server, project):
    project.start_luna()
    project.hcom("stop", "luna")
    text = project.hcom("bundle", "prepare", "--for", "luna").stdout
    assert "Fix the token check" in text and "FILES (2)\n  auth.py\n  NOTES.md\n" in text
    made = server.shell(text.partition("CREATE:\n")[2])
    assert made.stderr == ""
    assert "TRANSCRIPT (1 entries) of luna" in project.cat(made.stdout.strip())


def test_a_handoffs_title_is_only_in_the_summary_that_a_redaction_reaches(server, project):
    nova = server.agent("nova")
    project.start_luna()
    project.hcom("handoff", "@nova", "--name", "luna", "--title", "Leaked words", "--description", "D")
    own_text, _, summary = nova.inbox()[0]["text"].partition("[Bundle ")
    assert "Leaked words" not in own_text
    assert "Leaked words" in summary


def test_changed_takes_what_was_committed_too(server, project):
    reader = project.clone("reader")
    project.start_luna()
    server.agent("nova")
    project.commit("First step", {"one.py": "one\n"})
    project.commit("Second step", {"src/app.py": "two\n"})
    assert "Working tree: 2 commits" in project.hcom(*HANDOFF, "--dry-run").stdout
    bundle = server.json(*HANDOFF, "--changed", "--json")["bundle_id"]
    assert "Second step" in reader.cat(bundle)
    diff = reader.hcom("bundle", "diff", bundle).stdout
    assert "-one\n" in diff and "-two\n+app\n" in diff
    without = server.json(*HANDOFF, "--no-tree", "--json")["bundle_id"]
    assert "carries no working tree" in reader.hcom("bundle", "apply", without, status=1).stderr


def test_a_stopped_agents_handoff_is_made_from_its_own_folder_with_or_without_a_target(server, project):
    reader, nova = project.clone("reader"), server.agent("nova")
    project.start_luna()
    project.write({"unfinished.py": "def half(\n"})
    project.hcom("stop", "luna")
    bundle = reader.hcom("handoff", "--for", "luna").stdout.strip()
    assert nova.inbox() == []
    assert "Fix the token check" in reader.cat(bundle)
    reader.hcom("handoff", "@nova", "--for", "luna")
    reader.hcom("bundle", "apply", nova.inbox()[0]["bundle_id"])
    assert (reader.root / "unfinished.py").read_text() == "def half(\n"
    assert "--for NAME" in reader.hcom("handoff", status=1).stderr


def test_a_handoff_can_be_the_answer_to_a_request(server, project):
    project.start_luna()
    nova = server.agent("nova")
    asked = nova.send("Fix it", ["@luna"], intent="request")["event_id"]
    project.hcom(*HANDOFF, "--reply-to", asked)
    (answer,) = nova.inbox()
    assert answer["intent"] == "inform" and "take over" not in answer["text"]
    assert list(nova.open_requests()) == list(server.client("luna").open_requests()) == []


def test_a_token_in_a_title_is_masked_unless_it_is_to_be_kept(server, project):
    project.start_luna()
    nova = server.agent("nova")
    command = ("handoff", "@nova", "--name", "luna", "--title", GITHUB_TOKEN, "--description", "D")
    assert "Masked 1 credential in the title" in project.hcom(*command).stderr
    project.hcom(*command, "--keep-secrets")
    assert [GITHUB_TOKEN in mail["text"] for mail in nova.inbox()] == [False, True]
