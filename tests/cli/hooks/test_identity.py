import json

import pytest

from tests.support.live import SAMPLES, eventually


def shell(command, **more):
    return {"tool_name": "Bash", "tool_input": {"command": command}, **more}


def test_a_session_that_has_not_joined_is_left_alone_until_it_does(server, run_tool, send):
    session = run_tool("claude")
    session.transcript.write_bytes((SAMPLES / "claude/transcript.jsonl").read_bytes())
    before = set(server.state.rglob("*"))
    assert [session.fire(moment) for moment in ("session_start", "prompt", "after_tool", "turn_end")] == [""] * 4
    assert set(server.state.rglob("*")) == before
    assert server.lines("events") == []

    server.hcom("start", "--as", "luna", env={"CLAUDE_CODE_SESSION_ID": session.id})
    send("luna", "welcome-note")
    assert "welcome-note" in session.fire("after_tool")


def test_two_sessions_in_one_folder_get_their_own_mail_also_after_a_resume(run_tool, join, send, agent):
    dev, qa = join("claude", "dev"), join("claude", "qa")
    send("qa", "first-note")
    assert dev.fire("after_tool") == "" and "first-note" in qa.fire("after_tool")

    qa.fire("session_end", reason="prompt_input_exit")
    assert agent("qa")["status"] == "stopped"
    resumed = run_tool("claude", session_id=qa.id)
    assert "You are qa " in resumed.fire("session_start", source="resume")
    send("qa", "second-note")
    assert dev.fire("after_tool") == "" and "second-note" in resumed.fire("after_tool")


@pytest.mark.parametrize("tool", ["claude", "codex", "gemini"])
def test_a_name_outlives_clear_and_compaction(join, send, agent, tool):
    session = join(tool, "luna")
    session.fire("session_end", reason="other" if tool == "codex" else "clear")
    session.id = "after-clear"
    assert "You are luna " in session.open(source="clear")
    session.fire("prompt", prompt="Work")
    assert tool == "gemini" or "You are luna " in session.fire("session_start", source="compact")
    assert (agent("luna")["status"], agent("luna")["session_id"]) == ("active", "after-clear")


def test_a_resume_through_the_launcher_takes_back_its_name_unless_another_is_asked_for(server, run_tool, join, agent):
    first = join("claude", "luna")
    first.kill()
    resumed = run_tool("claude", launch=[], session_id=first.id)
    assert "You are luna " in resumed.fire("session_start", source="resume")
    assert server.hcom("list", "--names").stdout == "luna\n"
    resumed.kill()
    join("claude", "nova", session_id=first.id)
    assert agent("luna")["status"] == "stopped"


def test_an_old_session_does_not_take_its_name_from_the_one_that_has_it_now(run_tool, join, send):
    old = join("claude", "luna")
    old.kill()
    current = join("claude", "luna")
    resumed = run_tool("claude", session_id=old.id)
    send("luna", "note")
    assert resumed.fire("session_start", source="resume") == resumed.fire("after_tool") == ""
    assert "note" in current.fire("after_tool")


def test_a_second_process_on_the_same_session_neither_takes_the_mail_nor_stops_the_agent(run_tool, join, send):
    first = join("claude", "luna")
    second = run_tool("claude", session_id=first.id)
    send("luna", "note")
    assert second.fire("session_start", source="resume") == second.fire("after_tool") == ""
    second.fire("session_end", reason="other")
    send("luna", "note")
    assert first.fire("after_tool").count("note") == 2


def test_a_tool_that_the_agent_itself_runs_does_not_become_the_agent(run_tool, join):
    inherited = {"HCOM_LAUNCH": join("claude", "luna").environment["HCOM_LAUNCH"]}
    assert run_tool("claude", HCOM_NAME="luna", **inherited).fire("session_start", source="startup") == ""


def test_an_agent_stops_when_its_tool_is_killed(join, agent):
    session = join("gemini", "luna")
    session.fire("prompt", prompt="Work")
    session.kill()
    eventually(lambda: agent("luna")["status"] == "stopped")


def test_a_session_whose_agent_was_stopped_by_hand_stays_out(server, join, send, agent):
    session = join("claude", "luna")
    send("luna", "note")
    server.hcom("stop", "luna")
    assert session.fire("prompt", prompt="Work") == session.fire("session_start", source="resume") == ""
    assert (agent("luna")["status"], agent("luna")["unread_count"]) == ("stopped", 1)


def test_a_subagent_gets_its_own_name_and_mail_and_its_parent_outlives_it(server, join, send, agent):
    session, subagent = join("claude", "luna"), {"agent_id": "a1", "agent_type": "reviewer"}
    assert session.fire("before_tool", **shell("grep 'hcom send' README.md", **subagent)) == ""
    assert server.hcom("list", "--names").stdout == "luna\n"

    for command in (
        "hcom send @all --from boss -- Hi",
        "cd src && /opt/bin/hcom --name luna send -b -- Hi",
        "hcom retract 7",
    ):
        assert "--name luna_reviewer_1" in session.fire("before_tool", **shell(command, **subagent))
    assert session.fire("before_tool", **shell("hcom send --name luna_reviewer_1 -- Hi", **subagent)) == ""

    send("luna", "parent-note")
    send("luna_reviewer_1", "child-note")
    shown = session.fire("after_tool", **subagent)
    assert "child-note" in shown and "parent-note" not in shown

    session.fire("subagent_end", **subagent)
    assert agent("luna_reviewer_1")["status"] == "stopped"
    send("luna", "later-note")
    assert session.fire("after_tool").count("-note") == 2


def test_gemini_keeps_the_parents_mail_from_its_subagent(join, send):
    session = join("gemini", "luna")
    call = {"tool_name": "invoke_agent", "tool_input": {"agent_name": "generalist"}}
    session.fire("before_tool", **call)
    send("luna", "parent-note")
    assert session.fire("after_tool", tool_name="read_file") == ""
    assert "parent-note" in session.fire("after_tool", **call)


def test_gemini_joins_by_what_hcom_start_printed_and_must_then_give_its_name(server, run_tool):
    session, printed = run_tool("gemini"), {"llmContent": server.hcom("start", "--as", "luna").stdout}
    session.fire("after_tool", **shell("cat notes.txt"), tool_response=printed)
    assert session.fire("before_tool", **shell("hcom send -- Hi")) == ""
    session.fire("after_tool", **shell("hcom start --as luna"), tool_response=printed)
    assert "--name luna" in session.fire("before_tool", **shell("hcom send -- Hi"))


SESSION_ID = "0f0e0d0c-1111-4222-8333-444455556666"


@pytest.mark.parametrize("arguments", [["--resume", SESSION_ID], ["--continue"], ["-r"]])
def test_a_resume_makes_no_stray_agent(server, run_tool, join, agent, arguments):
    join("claude", "luna", session_id=SESSION_ID).kill()
    resumed = run_tool("claude", launch=arguments, session_id=SESSION_ID)
    assert server.hcom("list", "--names").stdout == "luna\n" * (SESSION_ID in arguments)
    assert "You are luna " in resumed.fire("session_start", source="resume")
    assert agent("luna")["status"] == "listening"
    assert server.hcom("list", "--stopped", "--names").stdout == ""


def test_a_resumed_session_that_never_joined_gets_a_name_when_it_is_chosen(server, run_tool):
    told = run_tool("claude", launch=["--continue"]).fire("session_start", source="resume")
    assert f"You are {server.hcom('list', '--names').stdout.strip()} " in told


def test_another_session_that_inherits_a_launchs_variables_does_not_act_as_its_agent(server, join):
    session = join("claude", "luna")
    inherited = {name: session.environment[name] for name in ("HCOM_NAME", "HCOM_LAUNCH")}
    for session_id, name in [(session.id, "luna"), ("another", None)]:
        assert server.json("status", "--json", env={**inherited, "CLAUDE_CODE_SESSION_ID": session_id})["agent"] == name


def test_a_session_that_was_stopped_does_not_act_as_a_later_agent_of_its_name(server, join):
    first = join("gemini", "luna")
    server.hcom("stop", "luna")
    for session, name in [(join("gemini", "luna"), "luna"), (first, None)]:
        assert server.json("status", "--json", env=session.environment)["agent"] == name


def test_each_mcp_call_of_claude_is_bound_to_whoever_made_it(server, join):
    session, call = join("claude", "luna"), {"tool_name": "mcp__hcom__send"}
    assert session.fire("before_tool", **call, tool_use_id="one") == ""
    assert session.fire("before_tool", **call, tool_use_id="two", agent_id="a1", agent_type="reviewer") == ""
    callers = [json.loads((server.state / f"sessions/{name}.json").read_text())["agent"] for name in ("one", "two")]
    assert callers == ["luna", "luna_reviewer_1"]
    session.fire("session_end", reason="other")
    assert not (server.state / "sessions/one.json").exists()
