from argparse import Namespace

from hcom_cli.commands.send import _wait_for_reply


def test_the_list_says_what_is_going_on(server):
    place = {"tool": "claude", "directory": "/work/shop", "branch": "main"}
    server.agent("kira", **place).report_status("blocked", detail="Drop the table?")
    server.agent("luna", **place).report_status("failed", detail="rate limit")
    server.agent("nova", directory="/deep" * 20).report_status("listening", wakeable=False)
    server.agent("vera").report_status("active", context="tool:Bash")
    kira, luna, nova, vera = server.hcom("list").stdout.splitlines()[1:]
    assert kira.startswith("■ kira  blocked: Drop the table? (")
    assert luna.startswith("! luna  failed: rate limit (")
    assert luna.endswith("), claude, /work/shop on main, mail wakes it")
    assert nova.endswith(f"...ep{'/deep' * 7}, mail cannot wake it")
    assert vera.startswith("▶ vera  active: Bash (")
    assert "/deep" * 20 in server.hcom("list", "-v").stdout


def test_an_agent_started_by_hand_shows_its_branch(server):
    server.shell("git init --quiet --initial-branch fix-cart && hcom start --as luna")
    assert "work on fix-cart" in server.hcom("list").stdout


def test_a_script_that_waits_hears_of_a_failure_once_and_still_gets_the_answer(server):
    luna = server.agent("luna")
    waiting = server.spawn("send", "@luna", "--intent", "request", "--from", "ci", "--wait", 60, "--", "Ready?")
    [request] = luna.inbox(wait=30)
    luna.report_status("failed", detail="rate limit")
    assert any("luna failed (rate limit)" in line for line in waiting.stderr)
    assert "luna: queued, failed: rate limit" in server.hcom("receipts", request["event_id"]).stdout
    assert "luna failed (rate limit)" in server.hcom("send", "@luna", "--", "And you?").stderr
    assert (
        "Sent to: ◇ ci" in server.hcom("send", "--name", "luna", "--reply-to", request["event_id"], "--", "Yes").stdout
    )
    shown, told = waiting.communicate(timeout=30)
    assert (waiting.returncode, shown.splitlines()[-1], told) == (0, "| Yes", "")


def test_a_wait_passes_over_an_answer_that_was_retracted_before_it_looked(server, capsys):
    luna, script = server.agent("luna"), server.client()
    sent = script.send("Ready?", ["@luna"], intent="request")
    luna.retract(luna.send("No", reply_to=sent["event_id"])["event_id"])
    luna.send("Yes", reply_to=sent["event_id"])
    _wait_for_reply(script, sent, Namespace(wait=5, quiet=True, json=False))
    assert capsys.readouterr().out.splitlines()[1:] == ["| Yes"]
