"""What a session did while it was joined goes to the server that it joined. A proxy shows that nothing else is sent."""

import json
from datetime import UTC, datetime

import pytest

from hcom_cli.sessions.processes import is_running
from tests.support.live import Server, eventually
from tests.support.proxy import RecordingProxy

READING_COMMANDS = (["events"], ["search", "work"], ["transcript", "timeline"])


@pytest.fixture
def team(tmp_path, migrated):
    """A second server, behind a proxy."""
    with Server(tmp_path / "team", template=migrated) as team, RecordingProxy(team.start().port) as team.proxy:
        yield team


@pytest.fixture
def proxy(server):
    """The machine's commands and hooks reach its own server through this."""
    with RecordingProxy(server.port) as proxy:
        server.env["HCOM_URL"] = proxy.url
        yield proxy


def connect(machine, team):
    code = team.manage("invite").stdout.strip()
    return machine.hcom("connect", team.proxy.url, code)


def replace_address_and_token(server):
    old_token, server.port = server.token, 0
    server.stop()
    (server.state / "local-server.json").unlink()
    assert server.start().token != old_token


def write(path, text, when=None):
    stamp = when or datetime.now(UTC).isoformat()
    with path.open("a") as file:
        print(json.dumps({"type": "user", "uuid": text, "timestamp": stamp, "message": {"content": text}}), file=file)


def work(session, text):
    session.fire("prompt", prompt=text)
    write(session.transcript, text)
    session.fire("turn_end")


def finish(session):
    """Ends the session, and waits for the last uploads of the machine's watchers."""
    watchers = [json.loads(file.read_text())["watcher"] for file in session.machine.state.glob("live/*.json")]
    session.fire("session_end", reason="prompt_input_exit")
    session.kill()
    eventually(lambda: not any(map(is_running, watchers)))


def read_everything(machine):
    for command in READING_COMMANDS:
        machine.hcom(*command)


def stored(server, name="luna"):
    return [exchange["user"] for exchange in server.client().transcript(name)]


def bindings(machine):
    return [file for folder in ("uploads", "sessions", "transcripts") for file in machine.state.glob(f"{folder}/*")]


def test_a_session_that_ended_before_connect_never_reaches_the_new_server(server, team, join, run_tool):
    old = join("claude", "luna")
    work(old, "private-work")
    finish(old)
    connect(server, team)
    new = join("claude", "luna")
    work(new, "team-work")
    finish(new)

    resumed = run_tool("claude", session_id=old.id)
    assert resumed.fire("session_start", source="resume") == ""
    work(resumed, "private-again")
    read_everything(server)
    server.hcom("whoami", env={"CLAUDE_CODE_SESSION_ID": old.id}, status=1)

    assert [exchange["user"] for exchange in server.json("transcript", "luna", "--json")] == ["team-work"]
    assert "team-work" in team.proxy.sent
    assert "private" not in team.proxy.sent and f'"{old.id}"' not in team.proxy.sent
    server.hcom("connect", "--local")
    read_everything(server)
    assert stored(server) == ["private-work"]


def test_a_transcript_named_by_hand_is_not_sent_to_a_namesake_on_another_server(server, team):
    write(path := server.cwd / "session.jsonl", "private-work")
    server.hcom("start", "--as", "luna", "--transcript", path)
    connect(server, team)
    server.hcom("start", "--as", "luna")
    read_everything(server)
    server.hcom("stop", "luna")
    assert "/transcript/" not in team.proxy.sent and "/shares/" not in team.proxy.sent


@pytest.mark.parametrize("is_away", [False, True], ids=["its server is up", "its server is away"])
def test_a_running_session_does_not_follow_its_machine_to_another_server(server, team, join, agent, is_away):
    session = join("claude", "luna")
    work(session, "private-work")
    if is_away:
        server.stop()
    said = connect(server, team).stderr
    work(session, "private-again")
    read_everything(server)

    assert not list(server.state.glob("live/*")) and not list(server.state.glob("sessions/*"))
    assert not any(word in team.proxy.sent for word in ("private", session.id, "luna"))
    if not is_away:
        assert "Stopped luna" in said
        assert (agent("luna")["status"], stored(server)) == ("stopped", ["private-work"])


def test_a_new_address_and_token_for_the_same_server_change_nothing(server, join):
    session = join("claude", "luna")
    replace_address_and_token(server)
    work(session, "shared-work")
    finish(session)
    assert stored(server) == ["shared-work"]


@pytest.mark.parametrize("stopped", ["by command", "from elsewhere", "while the server is away"])
def test_work_after_a_stop_is_never_sent(server, proxy, join, stopped):
    session = join("claude", "luna")
    work(session, "shared-work")
    eventually(lambda: stored(server))
    if stopped == "by command":
        server.hcom("stop", "luna")
    elif stopped == "from elsewhere":
        server.client().stop("luna")
    else:
        server.stop()
        assert "Nothing more" in server.hcom("stop", "luna", env={"HCOM_RETRY_SECONDS": "0"}, status=1).stderr
    write(session.transcript, "private-with-a-slow-clock", when="2020-01-01T00:00:00Z")
    if stopped == "while the server is away":
        server.start()
        work(session, "private-work")
        server.hcom("stop", "luna")

    other = join("claude", "luna")
    work(session, "private-work-again")
    work(other, "later-work")
    finish(other)
    read_everything(server)

    assert stored(server) == ["shared-work", "later-work"]
    assert "private" not in proxy.sent
    assert [file.stem for file in bindings(server)] == [other.id]


def test_a_stop_from_elsewhere_holds_for_a_session_that_ends_without_having_heard_of_it(server, proxy, join):
    session = join("claude", "luna")
    server.client().stop("luna")
    write(session.transcript, "private-work")
    finish(session)
    read_everything(server)
    assert "private" not in proxy.sent and bindings(server) == []


@pytest.mark.parametrize("name", ["luna", "nova"])
def test_joining_again_leaves_out_what_was_done_meanwhile(server, proxy, run_tool, name):
    session = run_tool("claude")
    in_session = {"CLAUDE_CODE_SESSION_ID": session.id}
    work(session, "before-joining")
    server.hcom("start", "--as", "luna", env=in_session)
    work(session, "first-stay")
    server.hcom("stop", env=in_session)
    work(session, "private-work")
    server.hcom("start", "--as", name, env=in_session)
    work(session, "second-stay")
    # A tool may write an earlier record again.
    write(session.transcript, "private-work")
    finish(session)

    assert stored(server, name) == ["before-joining", "first-stay", "second-stay"]
    assert "private" not in proxy.sent


def test_a_resumed_session_goes_on_and_its_last_lines_count_whatever_its_clock_says(server, proxy, join, run_tool):
    first = join("claude", "luna")
    work(first, "first-stay")
    finish(first)
    write(first.transcript, "private-with-hooks-off")

    resumed = run_tool("claude", session_id=first.id)
    resumed.fire("session_start", source="resume")
    resumed.fire("session_end", reason="prompt_input_exit")
    write(resumed.transcript, "last-words", when="2100-01-01T00:00:00Z")
    resumed.kill()

    eventually(lambda: not list(server.state.glob("uploads/*")))
    assert stored(server) == ["first-stay", "last-words"]
    assert "private" not in proxy.sent


def test_a_session_that_ends_while_the_server_is_away_is_uploaded_up_to_its_end(server, proxy, join):
    session = join("claude", "luna")
    server.stop()
    work(session, "shared-work")
    finish(session)
    write(session.transcript, "private-work")
    server.start()
    read_everything(server)
    assert stored(server) == ["shared-work"] and "private" not in proxy.sent
    assert not list(server.state.glob("uploads/*"))


def test_pruned_exchanges_stay_gone_with_a_new_token_and_after_joining_again(server):
    path = server.cwd / "session.jsonl"
    for text in ("old-work", "last-work"):
        write(path, text, when="2020-01-01T00:00:00Z")
    server.hcom("start", "--as", "luna", "--transcript", path)
    server.manage("prune", "--before", "2021-01-01")
    replace_address_and_token(server)
    read_everything(server)
    server.hcom("stop", "luna")
    assert bindings(server) == []
    server.hcom("start", "--as", "luna", "--transcript", path)
    assert stored(server) == ["last-work"]


def leave_as_the_first_release_did(machine, session, *, running):
    record = {"name": "luna", "tool": "claude", "pid": session.process.pid, "host": session.process.pid}
    files = {
        f"sessions/{session.id}.json": {"agent": "luna"},
        "transcripts/luna.json": {"tool": "claude", "path": str(session.transcript)},
    }
    if running:
        files["live/luna.json"] = {**record, "session_id": session.id, "transcript": str(session.transcript), "odd": 1}
    for name, content in files.items():
        (machine.state / name).parent.mkdir(exist_ok=True)
        (machine.state / name).write_text(json.dumps(content))


@pytest.mark.parametrize("running", [False, True], ids=["resumed", "running"])
@pytest.mark.parametrize("joined_here", [False, True], ids=["joined elsewhere", "joined here"])
def test_a_session_bound_by_the_first_release_goes_on_only_with_a_server_that_knows_it(
    server, proxy, run_tool, running, joined_here
):
    session = run_tool("claude")
    write(session.transcript, "private-work")
    server.client().start("luna", session_id=session.id if joined_here else "another")
    leave_as_the_first_release_did(server, session, running=running)
    read_everything(server)
    if not running:
        session.fire("session_start", source="resume")
    work(session, "new-work")
    finish(session)

    assert stored(server) == (["new-work"] if joined_here else [])
    assert "private" not in proxy.sent
    assert joined_here or (f'"{session.id}"' not in proxy.sent and bindings(server) == [])


def test_the_binding_of_a_session_that_its_tool_has_deleted_goes_at_the_next_launch(server, join):
    old = join("claude", "luna")
    work(old, "work")
    finish(old)
    old.transcript.unlink()
    new = join("claude", "nova")
    assert [file.stem for file in server.state.glob("sessions/*")] == [new.id]


def test_a_subagent_that_works_on_after_a_stop_is_not_sent(server, proxy):
    write(path := server.cwd / "session.jsonl", "shared-work")
    (subagents := server.cwd / "session/subagents").mkdir(parents=True)

    def edit(file):
        call = {"type": "tool_use", "id": file, "name": "Write", "input": {"file_path": f"/{file}", "content": "text"}}
        with (subagents / "agent-1.jsonl").open("a") as log:
            for kind, block in (("assistant", call), ("user", {"type": "tool_result", "tool_use_id": file})):
                record = {"type": kind, "isSidechain": True, "message": {"content": [block]}}
                print(json.dumps({**record, "timestamp": datetime.now(UTC).isoformat()}), file=log)

    server.hcom("start", "--as", "luna", "--transcript", path)
    edit("shared.py")
    server.hcom("events")
    server.client().stop("luna")
    edit("private.py")
    server.hcom("events")
    assert "shared.py" in proxy.sent and "private" not in proxy.sent


def test_a_session_that_is_one_json_document_leaves_out_what_was_done_meanwhile(server, proxy):
    path, messages = server.cwd / "session.json", []

    def say(text):
        messages.append({"id": text, "type": "user", "content": text, "timestamp": datetime.now(UTC).isoformat()})
        path.write_text(json.dumps({"sessionId": "s", "projectHash": "p", "messages": messages}, indent=2))

    say("first-stay")
    server.hcom("start", "--as", "luna", "--transcript", path)
    server.hcom("stop", "luna")
    for number in range(250):
        say(f"private-{number}")
    server.hcom("start", "--as", "luna", "--transcript", path)
    say("second-stay")
    server.hcom("events")
    assert stored(server) == ["first-stay", "second-stay"] and "private" not in proxy.sent
