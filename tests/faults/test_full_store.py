import os
from contextlib import contextmanager, suppress

import pytest

from tests.faults.processes import store_of

# Random, so that it cannot be compressed into space that is left over.
LARGE_TEXT = "Confidential " + os.urandom(400_000).hex()


@contextmanager
def filled(folder):
    with suppress(OSError), (folder / "ballast").open("wb", buffering=0) as ballast:
        while ballast.write(bytes(1 << 20)):
            pass
    yield
    (folder / "ballast").unlink()


def rows_in(server):
    tables = ("event", "message", "delivery", "idempotencyrecord")
    with store_of(server) as store:
        return [store.execute(f"SELECT count(*) FROM messaging_{table}").fetchone()[0] for table in tables]


def refusal_of_a_send(server):
    result = server.hcom("send", "@luna", input=LARGE_TEXT, env={"HCOM_RETRY_SECONDS": "0"}, status=1)
    log = server.log.read_text()
    assert log
    assert "Confidential" not in log
    assert server.token not in log
    return result.stderr


@pytest.fixture
def server_on_small_disk(request, small_disk, new_server, database):
    if database == "sqlite":
        server = new_server(database)
        (small_disk / "state").mkdir(mode=0o700)
        server.state.symlink_to(small_disk / "state")
        yield server
        return
    cluster, folder = request.getfixturevalue("cluster"), small_disk / "tables"
    folder.mkdir()
    cluster.give(folder)
    cluster.execute(f"CREATE TABLESPACE small LOCATION '{folder}'")
    url = cluster.new_database("TABLESPACE small")
    yield new_server(database, HCOM_DATABASE_URL=url)
    cluster.execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")
    cluster.execute("DROP TABLESPACE small")


def test_a_full_disk_is_named_and_nothing_is_half_written(server_on_small_disk, small_disk):
    server = server_on_small_disk.start()
    luna = server.agent("luna")
    server.client().send("Before", ["@luna"])
    before = rows_in(server)

    with filled(small_disk):
        assert "disk is full; nothing was written" in refusal_of_a_send(server)
        assert [mail["text"] for mail in luna.inbox()] == ["Before"]
    assert rows_in(server) == before

    server.hcom("send", "@luna", input=LARGE_TEXT)
    assert [mail["text"] for mail in luna.inbox()] == ["Before", LARGE_TEXT]


def test_a_locked_database_is_named_and_nothing_is_half_written(new_server, database):
    server = new_server(database).start()
    luna = server.agent("luna")
    before = rows_in(server)

    with store_of(server) as other_program:
        # On PostgreSQL the send gets as far as its last table.
        lock = "BEGIN IMMEDIATE" if database == "sqlite" else "BEGIN; LOCK messaging_delivery IN EXCLUSIVE MODE"
        other_program.execute(lock)
        assert "lock" in refusal_of_a_send(server)
        assert luna.inbox() == []
    assert rows_in(server) == before

    server.client().send("After", ["@luna"])
    assert [mail["text"] for mail in luna.inbox()] == ["After"]
