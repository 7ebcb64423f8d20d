import os
import re

import pytest

from tests.support.live import eventually

IN_A_TOOL = {"CLAUDE_CODE_SESSION_ID": "session-1"}
LINES = [f"line {number:05} é" for number in range(6000)]
LONG = "\n".join(LINES)


@pytest.fixture
def luna(server):
    return server.agent("luna")


def listen_in_a_tool(server):
    page = server.hcom("listen", "0", "--name", "luna", env=IN_A_TOOL).stdout
    assert len(page.encode()) <= 24_000
    return page


def read_on(server, luna, *pages):
    while luna.inbox():
        pages += (listen_in_a_tool(server),)
    assert all("hcom listen 0 --name luna" in page for page in pages[:-1])
    return re.findall(r"(?m)^\| (.*)", "".join(pages))


def test_in_a_tools_shell_a_long_message_comes_in_pages_and_is_confirmed_after_the_last(server, luna):
    server.client().send(LONG, ["@luna"])
    assert read_on(server, luna) == LINES


def test_in_a_tools_shell_many_small_messages_come_in_pages(server, luna):
    sender, texts = server.client(), [f"{number} {'x' * 300}" for number in range(110)]
    for text in texts:
        sender.send(text, ["@luna"])
    assert read_on(server, luna) == texts


def test_in_a_tools_terminal_a_page_fits_one_read(server, luna):
    server.client().send("\n" * 20_000 + "End", ["@luna"])
    screen, terminal = os.openpty()
    server.spawn("listen", "0", "--name", "luna", env=IN_A_TOOL, stdout=terminal).communicate(timeout=30)
    assert b"stays unread" in os.read(screen, 4095)
    os.close(screen)
    os.close(terminal)


def test_a_script_gets_a_long_message_whole(server, luna):
    server.client().send(LONG, ["@luna"])
    listen_in_a_tool(server)
    assert server.json("listen", "0", "--json", "--name", "luna", env=IN_A_TOOL)["text"] == LONG
    server.client().send(LONG, ["@luna"])
    assert re.findall(r"(?m)^\| (.*)", server.hcom("listen", "0", "--name", "luna").stdout) == LINES
    assert luna.inbox() == []


def first_page_of_a_reply(server, *sender):
    nova = server.agent("nova")
    waiting = server.spawn("send", "@nova", "--wait", "60", *sender, "--", "Well?", env=IN_A_TOOL)
    nova.send(LONG, reply_to=nova.inbox(30)[0]["event_id"])
    page = waiting.communicate(timeout=60)[0]
    assert len(page.encode()) <= 24_000
    return page


def test_a_long_reply_to_a_waiting_send_goes_on_in_listen(server, luna):
    assert read_on(server, luna, first_page_of_a_reply(server, "--name", "luna")) == LINES


def test_a_sender_with_no_inbox_is_told_how_to_get_the_rest_of_a_reply(server):
    command = re.search("`(.*)`", first_page_of_a_reply(server, "--from", "ci"))[1]
    server.shell(command)
    assert LINES[-1] in (server.cwd / "FILE").read_text()


def test_a_listener_that_is_stuck_on_a_pager_keeps_no_mail_from_a_model(server, luna):
    server.client().send(LONG * 3, ["@luna"])
    with server.spawn("listen", "--name", "luna") as pager:
        assert pager.stdout.readline()
        assert LINES[0] in listen_in_a_tool(server)
        assert pager.poll() is None
        pager.stdout.read()
    eventually(lambda: not luna.inbox())
