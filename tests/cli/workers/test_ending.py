import json
import subprocess
import sys
import time

import psutil
import pytest

from tests.support.live import eventually

# It leaves its session and its parent, and ignores the signal that asks it to end.
STRAY = "import os, signal; os.setsid(); signal.signal(15, signal.SIG_IGN); os.execlp('sleep', 'sleep', '61')"


@pytest.mark.parametrize(
    ("victim", "reason"),
    [("hcom_cli.workers.runner", "its runner was ended by signal 9"), ("scripted_agent.py", "was ended by signal 9")],
)
def test_a_kill_9_leaves_no_process_and_a_resume_takes_up_the_work(crew, victim, reason):
    crew.spawn("luna", abilities=["load"])
    begun = crew.ask("luna", f'run {sys.executable} -c "{STRAY}" &\nrun sleep 62')
    eventually(lambda: crew.processes("61") and crew.processes("62") and not crew.agent("luna")["unread_count"])
    waiting = crew.ask("luna", "say Both done")
    session = crew.agent("luna")["session_id"]
    crew.processes(victim)[0].kill()
    stopped = crew.wait_for_status("luna", "stopped")
    assert reason in stopped["status_detail"] and stopped["unread_count"] == 1
    eventually(lambda: not crew.processes())

    assert "Resumed luna" in crew.hcom("r", "luna").stdout
    assert [crew.answer_to(begun), crew.answer_to(waiting)] == ["Both done"] * 2
    assert crew.log("luna", "session/load")[0]["sessionId"] == session
    assert f"#{begun}" in crew.prompts("luna")[-1] and "You are luna" not in crew.prompts("luna")[-1]
    assert [exchange["action"] for exchange in crew.person.transcript("luna")][1:] == ["Both done"]
    assert "luna is running" in crew.hcom("resume", "luna", status=1).stderr


def test_mail_that_a_crashing_tool_never_took_comes_again(crew, server):
    crew.spawn("luna")
    request = crew.ask("luna", "crash\nsay Survived")
    stopped = crew.wait_for_status("luna", "stopped")
    assert stopped["status_detail"].endswith("exited with 3: Error: out of memory") and stopped["unread_count"] == 1
    (server.home / "mended").touch()
    crew.hcom("resume", "luna")
    assert crew.answer_to(request) == "Survived"


def test_a_stop_on_the_server_ends_the_processes_and_a_new_worker_of_that_name_owes_nothing(crew):
    crew.spawn("luna")
    old = crew.ask("luna", "run sleep 63")
    eventually(lambda: crew.processes("63") and not crew.agent("luna")["unread_count"])
    crew.person.stop("luna")
    eventually(lambda: not crew.processes())
    crew.spawn("luna")
    assert crew.answer_to(crew.ask("luna", "say New")) == "New" and not crew.replies(old)


def test_a_worker_rides_out_a_restart_and_can_be_killed_while_the_server_is_down(crew, server):
    crew.spawn("luna")
    request = crew.ask("luna", "run until [ -e go ]; do sleep 0.05; done\nsay Still here")
    eventually(lambda: crew.agent("luna")["status_context"] == "tool")
    server.stop()
    (server.cwd / "go").touch()
    server.start()
    assert crew.answer_to(request) == "Still here"
    server.stop()
    assert crew.hcom("kill", "all", env={"HCOM_RETRY_SECONDS": "0"}).stdout == "Killed luna.\n"
    assert crew.processes() == []


def test_kill_ends_an_agent_in_a_terminal_but_no_process_that_has_only_got_its_id(crew, server):
    crew.install("claude", "sleep 64 & wait")
    launched = server.spawn("claude", "--as", "luna")
    [child] = eventually(lambda: [one for one in psutil.Process(launched.pid).children() if one.name() == "sleep"])
    record = json.loads((server.state / "live/luna.json").read_text())
    assert crew.hcom("kill", "luna").stdout == "Killed luna.\n"
    launched.communicate(timeout=5)
    assert not child.is_running() or child.status() == psutil.STATUS_ZOMBIE

    with subprocess.Popen(["sleep", "65"]) as stranger:
        stay = server.agent("nova").find_agent("nova")["stay"]
        record |= {"name": "nova", "stay": stay, "pid": stranger.pid, "heard_at": time.time() - 60}
        (server.state / "live/nova.json").write_text(json.dumps(record))
        said = crew.hcom("kill", "nova").stdout
        is_alive = stranger.poll() is None
        stranger.kill()
    assert is_alive and "no process" in said and crew.agent("nova")["status"] == "stopped"
