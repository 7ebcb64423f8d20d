import psutil
import pytest

from tests.support.live import eventually


@pytest.mark.parametrize("name", ["nova", "luna"])
def test_the_old_session_is_told_once_and_gets_no_more_mail(server, run_tool, join, send, agent, name):
    old = join("claude", "luna")
    send("luna", "Unread note")

    new = run_tool("claude", launch=["--take-over", "luna", "--as", name])

    waiter, _ = old.run_hook("prompt", {}, "--wait")
    eventually(lambda: not psutil.pid_exists(waiter))
    assert f"taken over this work, as @{name}" in old.fire("prompt", prompt="Go on")
    assert "This session has left the bus" in old.screen
    assert old.fire("after_tool", tool_name="Bash") == old.fire("turn_end") == ""
    old.fire("session_end")
    new.open(source="startup")
    assert "Unread note" in new.fire("prompt", prompt="Go on")
    assert agent(name)["session_id"] == new.id


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--take-over", "lunar"], "Did you mean luna?"),
        (["--take-over", "luna", "--as", "no name"], "cannot be an agent's name"),
        (["--take-over", "luna", "--take-over-last"], "not allowed with"),
        (["--take-over", "luna", "--version"], "open no session"),
    ],
)
def test_a_launch_that_is_refused_stops_nobody(server, run_tool, agent, arguments, cause):
    server.agent("luna")
    assert cause in server.hcom("claude", *arguments, status=1).stderr
    assert agent("luna")["status"] == "active"
