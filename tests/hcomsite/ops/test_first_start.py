import socket
import stat

import pytest

from tests.support.live import Server


def test_a_first_start_keeps_its_state_private(tmp_path):
    with Server(tmp_path, postgres=False) as server:
        server.start()
        server.hcom("start", "--as", "luna")
        server.hcom("listen", "0", "--name", "luna")
        assert {"store.sqlite3", "store.sqlite3-wal", "secret-key"} <= {path.name for path in server.state.iterdir()}
        for path in [server.state, *server.state.rglob("*")]:
            assert stat.S_IMODE(path.stat().st_mode) == (0o700 if path.is_dir() else 0o600), path


def test_a_restart_keeps_the_token_and_the_mail(tmp_path, migrated):
    with Server(tmp_path, template=migrated) as server:
        server.start()
        luna, token = server.agent("luna"), server.token
        server.client().send("Kept", ["@luna"])
        assert "Stopped the server" in server.manage("stop").stdout
        assert server.process.wait(30) == 0
        server.start()
        assert (server.token, luna.inbox()[0]["text"]) == (token, "Kept")


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken, Server(tmp_path, postgres=False) as server:
        assert "Try another --port" in server.manage("serve", "--port", taken.getsockname()[1], status=1).stderr


@pytest.mark.parametrize("path", ["/api/v1/events/", "/api/v1/nothing/", "/api/schema/"])
def test_loopback_needs_a_token_too(server, path):
    assert server.http("GET", path).status_code == 401
    assert server.http("GET", path, headers={"Authorization": "Bearer hcom_wrong"}).status_code == 401


def test_errors_are_json_with_a_code(server):
    def post(path, data):
        response = server.http(
            "POST", f"/api/v1/{path}", data=data, headers={"Authorization": f"Bearer {server.token}"}
        )
        assert set(response.json()) == {"code", "detail", "hint"}
        return response.json()["code"]

    assert post("messages/", "{") == "bad_json"
    assert post("messages/", "[]") == "invalid"
    assert post("messages", "{}") == "not_found"
    assert post("events/", "{}") == "method_not_allowed"


def test_each_sender_has_a_rate_limit(tmp_path, migrated):
    with Server(tmp_path, template=migrated, HCOM_RATE_LIMIT="3") as server:
        server.start()
        for _ in range(3):
            server.hcom("send", "--from", "chatty", "--", "Hi")
        assert "3 messages a minute" in server.hcom("send", "--from", "chatty", "--", "Hi", status=1).stderr
        server.hcom("send", "--from", "other", "--", "Hi")
