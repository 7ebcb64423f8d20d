import pytest

from tests.support.live import Server


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path, postgres=False) as running:
        yield running.start()


def test_a_second_server_is_refused_and_names_the_first(server):
    refusal = server.manage("serve", "--port", 0, status=1).stderr

    assert f"process {server.process.pid}, at {server.url}" in refusal
    assert server.json("status", "--json")["url"] == server.url
    assert "--workers must be 1 on SQLite" in server.manage("serve", "--port", 0, "--workers", 2, status=1).stderr
