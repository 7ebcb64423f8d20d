import signal
import socket
import sys
import threading
from contextlib import contextmanager

import pytest

from hcom_cli.errors import Unreachable
from tests.support.live import Machine


@contextmanager
def listening(handle):
    """A loopback port whose connections go to `handle`, one after another."""
    with socket.create_server(("127.0.0.1", 0)) as listener:

        def accept():
            try:
                while True:
                    with listener.accept()[0] as connection:
                        handle(connection)
            except OSError:
                return

        threading.Thread(target=accept, daemon=True).start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"


def test_a_send_whose_answer_is_lost_is_stored_once(server):
    luna, answers = server.agent("luna"), []

    def drop_the_first_answer(client):
        with socket.create_connection(("127.0.0.1", server.port)) as upstream:
            request = b""
            while not request.endswith(b"}"):
                request += client.recv(65536)
            upstream.sendall(request)
            answer = b""
            while not answer.endswith(b"}"):
                answer += upstream.recv(65536)
        answers.append(answer)
        if len(answers) > 1:
            client.sendall(answer)

    with listening(drop_the_first_answer) as url:
        sent = server.json("send", "@luna", "--json", "--", "Once", env={"HCOM_URL": url})
    assert len(answers) == 2
    assert [mail["event_id"] for mail in luna.inbox()] == [sent["event_id"]]


def test_a_proxy_and_a_netrc_do_not_get_in_the_way(server):
    (server.home / ".netrc").write_text("default login someone password other\n")
    seen = []
    with listening(seen.append) as proxy:
        server.hcom("list", env=dict.fromkeys(["HTTP_PROXY", "http_proxy", "ALL_PROXY"], proxy))
    assert seen == []


def test_with_no_server_one_line_says_how_to_start_one(tmp_path, server):
    server.stop()
    for machine in (Machine(tmp_path / "new"), server):
        (line,) = machine.hcom("send", "--", "Hi", status=1, env={"HCOM_RETRY_SECONDS": "0"}).stderr.splitlines()
        assert "No hcom server is running" in line
        assert "hcom-server serve" in line


def test_a_closed_pipe_is_no_error(server):
    server.client().send("x" * 500_000)
    result = server.shell("hcom events | head -c 1")
    assert (result.stdout, result.stderr) == ("{", "")


@pytest.mark.parametrize("arguments", ["send @all -- Hi", "list", "listen 0", "inbox", "events", "bundle list"])
def test_everyday_commands_import_nothing_heavy(server, arguments):
    server.agent("luna")
    command = [sys.executable, "-X", "importtime", "-m", "hcom_cli", "--name", "luna", *arguments.split()]
    imported = {line.rpartition("|")[2].strip() for line in server.run(command).stderr.splitlines()}
    assert "requests" in imported
    assert not imported & {"django", "mcp", "asyncio", "dataclasses", "subprocess", "tqdm", "pyjson5", "difflib"}
    assert "hcom_cli.shared.wire" not in imported


@contextmanager
def frozen(server):
    server.process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        server.process.send_signal(signal.SIGCONT)


def test_a_send_that_outlasts_its_timeout_is_tried_again_and_stored_once(server):
    luna, sender, tries = server.agent("luna"), server.client(timeout=0.5), []

    def thaw_after_the_first_try(request):
        tries.append(request.headers["Idempotency-Key"])
        if len(tries) == 2:
            server.process.send_signal(signal.SIGCONT)
        return sender._sign(request)

    sender._session.auth = thaw_after_the_first_try
    with frozen(server):
        sent = sender.send("Once", ["@luna"])
    assert (len(tries) > 1, len(set(tries))) == (True, 1)
    assert [mail["event_id"] for mail in luna.inbox()] == [sent["event_id"]]


def test_a_send_that_is_never_answered_says_that_it_may_be_stored_and_a_refused_one_does_not(server):
    client = server.client(timeout=0.2, retry_seconds=0)
    with frozen(server), pytest.raises(Unreachable, match=r"may have been stored.*hcom events"):
        client.send("Perhaps")
    server.stop()
    with pytest.raises(Unreachable) as refused:
        client.send("Never")
    assert "stored" not in str(refused.value)
