"""Mail that a model reads by a command of its own, and what senders hear when a turn is cut short."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from hcom_cli import tools
from tests.support.live import eventually


@pytest.fixture
def in_shell(server):
    def run(session, *arguments, **options):
        variables = {tools.adapter_for(session.tool).shell_variable: session.id}
        inherited = {name: session.environment[name] for name in ("HCOM_NAME", "HCOM_LAUNCH")}
        return server.hcom(*arguments, env=variables | inherited, **options)

    return run


@pytest.mark.parametrize("tool", tools.NAMES)
def test_mail_in_a_result_is_shown_once_and_confirmed_when_the_model_has_answered(join, in_shell, send, agent, tool):
    session = join(tool, "luna")
    session.fire("prompt", prompt="Work")
    send("luna", "x" * 40_000)
    pages = []
    while page := in_shell(session, "listen", "0").stdout:
        pages.append(page)
    assert sum(map(len, re.findall("x{5,}", "".join(pages)))) == 40_000

    session.fire("before_tool")
    assert session.fire("after_tool") == ""
    assert agent("luna")["unread_count"] == 1
    assert session.fire("turn_end") == ""
    assert agent("luna")["unread_count"] == 0


def test_a_result_that_the_model_never_gets_stays_unread_and_its_sender_is_told(server, join, in_shell, agent):
    session = join("claude", "luna")
    server.hcom("start", "--as", "ada")
    session.fire("prompt", prompt="Work")
    server.hcom("send", "@luna", "--name", "ada", "--intent", "request", "--", "lost-note")
    assert "lost-note" in in_shell(session, "listen", "0").stdout
    session.fire("after_tool")
    session.fire("notice", notification_type="idle_prompt")

    eventually(lambda: "luna was interrupted, and waits" in server.hcom("inbox", "--name", "ada").stdout)
    assert agent("luna")["unread_count"] == 1
    assert "the mail of that turn waits" in server.hcom("list").stdout
    assert "lost-note" in session.fire("prompt", prompt="Go on")


def test_a_reply_that_was_waited_for_is_confirmed_when_the_model_has_answered(server, join, in_shell, agent):
    session = join("claude", "luna")
    server.hcom("start", "--as", "ada")
    session.fire("prompt", prompt="Work")
    ada = server.client("ada")
    with ThreadPoolExecutor() as pool:
        asking = pool.submit(in_shell, session, "send", "@ada", "--wait", "60", "--", "Ready?")
        ada.send("Quite ready", ["@luna"], reply_to=ada.inbox(30)[0]["event_id"])
        assert "Quite ready" in asking.result().stdout
    assert (session.fire("after_tool"), agent("luna")["unread_count"]) == ("", 1)
    session.fire("before_tool")
    assert agent("luna")["unread_count"] == 0


def test_a_session_that_has_left_the_bus_does_not_send_as_its_user(server, join, in_shell):
    session = join("claude", "luna")
    server.hcom("stop", "luna")
    assert "not on the bus" in in_shell(session, "send", "@bigboss", "--", "Hello", status=1).stderr
    in_shell(session, "send", "@bigboss", "--from", "ci", "--", "Hello")


def test_listen_waits_for_new_mail_when_the_unread_mail_has_been_shown(join, in_shell, send, agent):
    session = join("codex", "luna")
    session.fire("prompt", prompt="Work")
    send("luna", "old-note")
    assert "old-note" in session.fire("after_tool")
    with ThreadPoolExecutor() as pool:
        listening = pool.submit(in_shell, session, "listen", "60")
        eventually(lambda: agent("luna")["status"] == "listening")
        send("luna", "new-note")
        assert re.findall(r"\w+-note", listening.result().stdout) == ["new-note"]
