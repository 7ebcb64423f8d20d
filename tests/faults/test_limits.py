"""The caps are the system's, on each process's memory and processor time, so a busy machine changes nothing."""

import json
import resource
import socket

import pytest

from messaging import limits
from messaging.limits import MIB

SERVER_MEMORY, SERVER_SECONDS = 512 * MIB, 20
CLIENT_CAPS = f"ulimit -d {200 * 1024} -t 10;"
DEEP = 1_000_000


@pytest.fixture
def server(new_server):
    server = new_server("sqlite").start()
    resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (SERVER_MEMORY, SERVER_MEMORY))
    resource.prlimit(server.process.pid, resource.RLIMIT_CPU, (SERVER_SECONDS, SERVER_SECONDS))
    server.agent("luna")
    yield server
    assert server.http("GET", "/healthz").ok
    assert server.log.read_text() == ""


def call(server, path, body=None):
    """The status, and the words of a refusal."""
    data = body if isinstance(body, bytes | None) else json.dumps(body)
    headers = {"Authorization": f"Bearer {server.token}", "Hcom-Agent": "luna", "Idempotency-Key": str(hash(data))}
    response = server.http(
        "GET" if body is None else "POST", f"/api/v1/{path}", data=data, headers=headers, timeout=120
    )
    return response.status_code, "" if response.ok else response.text


def entries(count):
    return {"entries": [{"exchange": "1", "key": str(n), "kind": "text", "text": "Done"} for n in range(count)]}


# The path, a body of a given size, the limit, a size far above it, and the words that name it.
LIMITS = {
    "message": ("messages/", lambda size: {"text": "\x01" * size}, MIB, MIB + 100_000, "1 MiB"),
    "request": ("messages/", lambda size: b'{"text": "Hello"}'.ljust(size), 7 * MIB, 200 * MIB, "7 MiB"),
    "targets": ("messages/", lambda size: {"text": "Hi", "to": ["@all"] * size}, limits.TARGETS, 800_000, "000"),
    "thread's name": ("messages/", lambda size: {"text": "Hi", "thread": "t" * size}, 64, 6 * MIB, "64"),
    "sender's name": ("messages/", lambda size: {"text": "Hi", "from": "s" * size}, 50, 6 * MIB, "50"),
    "agent's name": ("agents/", lambda size: {"name": "a" * size}, 64, 6 * MIB, "64"),
    "receipts": ("inbox/receipts/", lambda size: {"event_ids": [1] * size}, 1000, 2_000_000, "1000"),
    "transcript upload": ("agents/luna/transcript/", entries, 2000, 100_000, "2000"),
}


def test_each_limit_takes_its_full_size_and_names_itself_above(server):
    for name, (path, body_of, limit, far_above, words) in LIMITS.items():
        assert call(server, path, body_of(limit))[0] in (200, 201), name
        for size in (limit + 1, far_above):
            status, detail = call(server, path, body_of(size))
            assert status in (400, 413), (name, size)
            assert words in detail, name
            assert len(detail) < 500, name


def test_millions_of_faults_in_one_body_cost_no_more_than_one(server):
    many = range(500_000)
    bodies = [
        ("messages/", {"text": "Hi", "to": [1] * 2_000_000}),
        ("subscriptions/", {"filters": dict.fromkeys(many, 1)}),
        ("agents/luna/transcript/", {"entries": [{"edits": [{} for _ in many]}]}),
    ]
    assert [call(server, path, body)[0] for path, body in bodies] == [400] * 3


def test_pages_and_waits_have_limits(server):
    assert call(server, "events/?limit=1000&wait=3600") == (200, "")
    assert "1000" in call(server, f"events/?limit={10**30}")[1]
    assert "3600" in call(server, "events/?wait=1e300")[1]


def test_deeply_nested_json_is_refused_wherever_it_stands(server):
    places = [
        ("messages/", b"%s"),
        ("messages/", b'{"text": "Hi", "to": %s}'),
        ("subscriptions/", b'{"filters": {"type": %s}}'),
        ("agents/luna/transcript/", b'{"entries": [{"exchange": "1", "key": "1", "kind": "text", "timestamp": %s}]}'),
        ("handoffs/", b'{"text": "Hi", "bundle": {"title": "T", "description": "D", "refs": {"events": [%s]}}}'),
    ]
    for path, frame in places:
        assert call(server, path, frame % (b"[" * DEEP + b"]" * DEEP))[0] == 400, frame
        assert call(server, path, frame % (b'{"a":' * DEEP + b"1" + b"}" * DEEP))[0] == 400, frame
        assert call(server, path, frame % (b"[" * 1000 + b"]" * 1000))[0] < 500, frame


@pytest.mark.parametrize(("credential", "limit"), [("", "2 MiB"), ("Authorization: Bearer any\r\n", "256 MiB")])
def test_a_huge_request_is_refused_before_its_body_is_sent(server, credential, limit):
    head = f"POST /api/v1/messages/ HTTP/1.1\r\nHost: localhost\r\n{credential}Content-Length: {10**12}\r\n"
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection:
        connection.sendall(f"{head}Connection: close\r\n\r\n".encode())
        with connection.makefile() as answer:
            assert limit in answer.read()


def test_the_command_refuses_endless_text(server):
    server.shell(f"{CLIENT_CAPS} head -c {MIB} < <(yes) | hcom send @luna")
    for source in ("< <(yes)", "--file <(yes)", "--file /dev/zero"):
        assert "1 MiB" in server.shell(f"{CLIENT_CAPS} hcom send @luna {source}", status=1).stderr


def test_a_backlog_of_the_largest_messages_is_read_and_backed_up(server):
    client = server.client()
    for _ in range(250):
        client.send("x" * MIB, ["@luna"])

    assert server.shell(f"{CLIENT_CAPS} hcom listen 0 --json --name luna | wc -l").stdout.strip() == "250"
    server.shell(f"ulimit -d {SERVER_MEMORY // 1024}; hcom-server backup all; HCOM_DIR=new hcom-server restore all")
