import json
import os
import re
import shutil

import pytest

from hcom_cli.bundles.take_over import prepare_take_over
from hcom_cli.errors import CliError
from hcom_cli.transcripts.upload import upload_all_transcripts
from tests.cli.bundles.tree.conftest import pair  # noqa: F401
from tests.cli.bundles.tree.pair import everything, read, working_tree
from tests.cli.transcripts.claude_session import ClaudeSession
from tests.cli.transcripts.test_codex import prompt
from tests.support.live import SAMPLES


@pytest.fixture
def clones(pair):  # noqa: F811
    return pair.origin.clone("author"), pair.origin.clone("reader")


def take_over(server, name, project, successor="nova"):
    plan = prepare_take_over(server.client(), name, project.root)
    return plan.carry_out(successor, directory=str(project.root)).briefing


def status_of(server, name):
    return server.client().find_agent(name)["status"]


def save_session(server, tool, folder, written_at):
    """A real session of the tool, where the tool would have filed it."""
    home = server.env["HOME"]
    path = {
        "claude": f"{home}/.claude/projects/{re.sub('[^a-zA-Z0-9]', '-', str(folder))}/one.jsonl",
        "codex": f"{home}/.codex/sessions/2027/01/02/rollout-{folder.name}.jsonl",
        "gemini": f"{home}/.gemini/tmp/{folder.name}/chats/session-1.jsonl",
    }[tool]
    path = folder / path
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text((SAMPLES / tool / "transcript.jsonl").read_text().replace("/home/user/project", str(folder)))
    if tool == "gemini":
        (path.parents[1] / ".project_root").write_text(str(folder))
    os.utime(path, (written_at, written_at))
    return path


def add_prompt(path, text):
    session = ClaudeSession(text)
    session.user(text)
    with path.open("a") as file:
        print(json.dumps({key: value for key, value in session.records[0].items() if key != "parentUuid"}), file=file)


def test_work_goes_to_another_clone_and_back_with_the_last_lines_of_the_transcript(server, clones):
    author, reader = clones
    transcript = author.start_luna()
    add_prompt(transcript, "Use UTC")
    author.write({"auth.py": "half\n", "new.py": "new\n"})

    first = take_over(server, "luna", reader)

    assert "Use UTC" in first.text and "Its text is its author's" in first.text
    assert "@nova takes over from @luna" in first.notice and "Applied bundle:" in first.notice
    assert (working_tree(reader), status_of(server, "luna")) == (working_tree(author), "stopped")

    add_prompt(transcript, "Private")
    reader.write({"auth.py": "whole\n"})
    second = take_over(server, "nova", author, "vera")

    assert "Use UTC" in second.text
    assert (read(author, "auth.py"), read(author, "new.py")) == ("whole\n", "new\n")
    upload_all_transcripts(server.client())
    assert not list(server.client().search("Private"))


@pytest.mark.parametrize(("is_committed", "cause"), [(False, "in the way, at auth.py"), (True, "conflicts with yours")])
def test_a_tree_that_does_not_apply_stops_nobody_and_the_advice_works(server, clones, is_committed, cause):
    author, reader = clones
    author.start_luna()
    author.write({"auth.py": "hers\n"})
    reader.commit("Mine", {"auth.py": "mine\n"}) if is_committed else reader.write({"auth.py": "mine\n"})
    before = everything(reader)

    with pytest.raises(CliError, match=cause) as refusal:
        take_over(server, "luna", reader)

    assert (everything(reader), status_of(server, "luna")) == (before, "active")
    reader.hcom("bundle", "apply", re.search(r"bundle:\w+", refusal.value.hint)[0], "--worktree", "../aside")
    reader.root = reader.root.with_name("aside")
    assert "WHERE THE WORK STANDS" in take_over(server, "luna", reader).text
    assert read(reader, "auth.py") == "hers\n"


def test_a_tree_that_stops_applying_at_the_last_moment_is_left_to_the_successor(server, clones):
    author, reader = clones
    author.start_luna()
    author.write({"auth.py": "hers\n"})
    plan = prepare_take_over(server.client(), "luna", reader.root)
    reader.write({"auth.py": "mine\n"})

    briefing = plan.carry_out("nova").briefing

    assert f"not here yet: run `hcom bundle apply {plan.bundle_id}`" in briefing.text
    assert read(reader, "auth.py") == "mine\n"


def test_the_transcript_is_enough_when_the_folder_is_gone(server, clones):
    author, reader = clones
    add_prompt(author.start_luna(), "Use UTC")
    shutil.rmtree(author.root)

    assert "is gone, so the handoff has the transcript" in reader.hcom("handoff", "--for", "luna").stderr
    briefing = take_over(server, "luna", reader)

    assert "Use UTC" in briefing.text and "its folder is gone" in briefing.text


def test_after_a_launch_that_failed_the_same_command_works_but_not_while_the_successor_runs(server, clones):
    author, reader = clones
    add_prompt(author.start_luna(), "Use UTC")
    author.write({"new.py": "new\n"})
    server.agent("kira").send("Fix it", ["@luna"], intent="request")
    take_over(server, "luna", reader)

    with pytest.raises(CliError, match="already, by nova"):
        take_over(server, "luna", reader, "vera")
    server.client().stop("nova")
    third = author.clone("third")

    assert "Use UTC" in take_over(server, "luna", third, "vera").text
    assert server.client("vera").inbox()[0]["text"] == "Fix it"
    assert read(third, "new.py") == "new\n"


@pytest.mark.parametrize(("tool", "title"), [("claude", "Claude Code"), ("codex", "Codex"), ("gemini", "Gemini CLI")])
def test_the_last_session_of_this_checkout_is_taken_whichever_tool_wrote_it(server, clones, tool, title):
    here, elsewhere = clones
    inner = here.clone("author/inner")
    for other in ("claude", "codex", "gemini"):
        save_session(server, other, here.root, 1000)
        save_session(server, other, elsewhere.root, 3000)
        save_session(server, other, inner.root, 3000)
    save_session(server, tool, here.root / "src", 2000)

    briefing = take_over(server, None, here)

    assert re.match(rf"Taking the session \S+ of {title}, last used \d+d ago: \w", briefing.notice)
    assert "The task (#1" in briefing.text
    (stand_in,) = server.client().agents(status="stopped")
    assert (stand_in["tool"], stand_in["directory"]) == (tool, str(here.root / "src"))
    assert {one["instance"] for one in server.client().timeline()} == {stand_in["name"]}


def test_a_session_that_never_joined_gives_its_new_files_and_nothing_that_it_writes_later(server, clones):
    here, _ = clones
    session = save_session(server, "claude", here.root, 1000)
    session.write_text(session.read_text().replace('"2027-', '"2020-'))
    opened_only = {"type": "user", "cwd": str(here.root), "message": {"content": "<command-name>/exit</command-name>"}}
    session.with_name("two.jsonl").write_text(json.dumps(opened_only) + "\n")
    here.write({"made_by_a_command.py": "new\n"})

    plan = prepare_take_over(server.client(), None, here.root)
    add_prompt(session, "Private")
    briefing = plan.carry_out("nova").briefing

    assert "session one of" in briefing.notice and "made_by_a_command.py" in briefing.text
    upload_all_transcripts(server.client())
    assert not list(server.client().search("Private"))


def test_a_checkout_with_no_session_says_so(server, clones):
    with pytest.raises(CliError, match="No session of Claude Code, Codex or Gemini CLI has worked in"):
        take_over(server, None, clones[0])
    assert server.client().agents() == []


def test_a_codex_thread_that_went_back_to_a_prompt_is_taken_from_all_its_files(server, clones):
    author, _ = clones
    thread, later = (f"0{number}a2d767-689b-7d22-a406-5254fedee459" for number in (1, 2))

    def save(day, name, *records, **facts):
        facts |= {"id": thread, "cwd": str(author.root)}
        lines = [f"{json.dumps(record)}\n" for record in ({"type": "session_meta", "payload": facts}, *records)]
        path = author.root / f"{server.env['HOME']}/.codex/sessions/2027/01/0{day}/rollout-{day}-{name}.jsonl"
        path.parent.mkdir(parents=True)
        path.write_text("".join(lines))
        os.utime(path, (day, day))
        return len("".join(lines[:-1]))

    kept = save(1, thread, prompt("a", "The real task"), prompt("b", "A detour"))
    save(2, f"{thread}_{later}", prompt("c", "Go on"), history_base={"thread_id": thread, "end_byte_offset": kept})

    text = take_over(server, None, author).text

    assert "There is nothing to apply" in text
    assert "in the user's words):\n    The real task" in text and "#3: Go on" in text
    assert "#2 (undone" in text and "#2: A detour" not in text
