import signal

import pytest

from tests.support.live import POSTGRES_URL, Server, eventually


def noticed_ids(agent, last):
    """The events that the agent has had notices of, once that of `last` has come."""

    def look():
        ids = [int(mail["text"].split()[1][1:]) for mail in agent.inbox()]
        return last in ids and ids

    return eventually(look, 40)


def test_a_killed_server_gives_each_notice_once_and_so_does_a_restored_one(server, tmp_path):
    luna, nova = server.agent("luna"), server.agent("nova")
    nova.subscribe({"from": ["luna"]})
    sent = []
    for _ in range(2):
        sent += [luna.send("Hello", ["@bigboss"])["event_id"] for _ in range(10)]
        server.process.kill()
        server.process.wait()
        server.start()
    assert noticed_ids(nova, sent[-1]) == sent
    server.manage("backup", tmp_path / "backup")
    with Server(tmp_path / "copy") as copy:
        copy.manage("restore", tmp_path / "backup")
        copy.start()
        sent.append(copy.client("luna").send("Hello", ["@bigboss"])["event_id"])
        assert noticed_ids(copy.client("nova"), sent[-1]) == sent


@pytest.mark.skipif(not POSTGRES_URL, reason="Several servers need PostgreSQL")
@pytest.mark.parametrize("end", [signal.SIGKILL, signal.SIGSTOP])
def test_one_server_reads_the_log_and_another_takes_over(server, tmp_path, end):
    import psycopg

    luna, nova = server.agent("luna"), server.agent("nova")
    nova.subscribe({"from": ["luna"]})
    sent = [luna.send("Hello", ["@bigboss"])["event_id"]]
    noticed_ids(nova, sent[-1])
    database = server.env["HCOM_DATABASE_URL"]
    with Server(tmp_path / "second", postgres=False, HCOM_DATABASE_URL=database) as second:
        second.start().token = server.token
        sent.append(second.client("luna").send("Hello", ["@bigboss"])["event_id"])
        noticed_ids(nova, sent[-1])
        with psycopg.connect(database) as store:
            here = "database = (SELECT oid FROM pg_database WHERE datname = current_database())"
            assert len(store.execute(f"SELECT pid FROM pg_locks WHERE objid = {0x68636F72} AND {here}").fetchall()) == 1
        server.process.send_signal(end)
        try:
            sent.append(second.client("luna").send("Hello", ["@bigboss"])["event_id"])
            assert noticed_ids(second.client("nova"), sent[-1]) == sent
        finally:
            server.process.kill()
