import asyncio
import resource
import socket
from contextlib import ExitStack

import pytest
import uvicorn
from uvicorn.server import ServerState

from hcomsite.serving import connections, gateway
from messaging.lib.errors import Refused
from tests.support.live import BIN, Server
from tests.support.wire import OpenWait


@pytest.fixture
def limited(tmp_path, migrated):
    """Starts a server under the options of `ulimit`."""
    wrapper = tmp_path / "hcom-server"

    def start(options):
        wrapper.write_text(f'#!/bin/sh\nulimit {options}\nexec "{BIN}/hcom-server" "$@"\n')
        wrapper.chmod(0o755)
        return server.start()

    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    connections.raise_file_limit()
    with Server(tmp_path / "server", template=migrated, commands=tmp_path) as server:
        yield start
    resource.setrlimit(resource.RLIMIT_NOFILE, limits)


def test_a_low_soft_limit_on_files_does_not_limit_readers(limited):
    server = limited("-Sn 256")
    server.agent("luna")
    waits = [OpenWait(server, "inbox/?wait=600", agent="luna") for _ in range(300)]
    server.client().send("To all", ["@luna"])
    assert [wait.texts() for wait in waits] == [["To all"]] * 300
    assert server.log.read_text() == ""


def test_silent_connections_give_way_at_the_hard_limit_and_the_log_says_so(limited):
    server = limited("-n 1024")
    server.agent("luna")
    wait = OpenWait(server, "inbox/?wait=600", agent="luna")
    with ExitStack() as silent:
        for _ in range(1024):
            silent.enter_context(socket.create_connection(("127.0.0.1", server.port)))
        server.client().send("Still heard", ["@luna"])
        assert wait.texts() == ["Still heard"]
    assert server.log.read_text().count("may open only 1024 files") == 1


@pytest.mark.parametrize(
    ("sent", "answer"),
    [(b"", b""), (b"GET / HTTP/1.1\r\nHo", b""), (b"GET / HTTP/1.1\r\nConnection: close\r\n\r\n", b"HTTP/1.1 204")],
)
def test_only_a_connection_that_owes_its_headers_times_out(monkeypatch, sent, answer):
    monkeypatch.setattr(connections, "_SECONDS_FOR_HEADERS", 0.1)

    async def slow_application(scope, receive, send):
        await asyncio.sleep(0.2)
        await send({"type": "http.response.start", "status": 204})
        await send({"type": "http.response.body"})

    async def exchange():
        ours, theirs = socket.socketpair()
        ours.sendall(sent)
        config = uvicorn.Config(slow_application, log_config=None, ws="none")
        await asyncio.get_running_loop().connect_accepted_socket(
            lambda: connections.Connection(config, ServerState(), {}), theirs
        )
        reader, writer = await asyncio.open_connection(sock=ours)
        received = await asyncio.wait_for(reader.read(), 30)
        writer.close()
        return received

    assert asyncio.run(exchange())[:12] == answer


def test_a_body_that_stops_coming_times_out(monkeypatch):
    monkeypatch.setattr(gateway, "_LONGEST_PAUSE_IN_BODY_SECONDS", 0)
    with pytest.raises(Refused, match="rest of the request did not come"):
        asyncio.run(gateway._read_body({"headers": []}, asyncio.Event().wait, None))
