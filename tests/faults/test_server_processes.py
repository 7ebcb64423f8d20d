import subprocess
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from tests.faults.processes import children_of, is_running
from tests.faults.traffic import Follower
from tests.support.live import eventually
from tests.support.wire import OpenWait


@pytest.fixture
def pair(new_server):
    """Two servers on one database. Unlike workers that share a port, each can be called on purpose."""
    first = new_server("postgresql").start()
    return first, new_server("postgresql", HCOM_DATABASE_URL=first.env["HCOM_DATABASE_URL"]).start()


def test_a_write_wakes_waits_in_another_process_also_after_the_database_restarts(pair, cluster):
    first, second = pair
    luna = first.agent("luna")
    wait = OpenWait(first, "inbox/?wait=600", agent="luna")
    second.client().send("Before", ["@luna"])
    assert wait.texts() == ["Before"]
    luna.confirm([mail["event_id"] for mail in luna.inbox()])

    cluster.crash()
    try:
        assert first.http("GET", "/healthz").status_code == 503
        refusal = first.hcom("list", env={"HCOM_RETRY_SECONDS": "0"}, status=1).stderr
        assert "The database cannot be used: the server cannot connect to it." in refusal
    finally:
        cluster.start()

    wait = OpenWait(first, "inbox/?wait=600", agent="luna")
    second.client().send("After", ["@luna"])
    assert wait.texts() == ["After"]


def test_a_client_that_waits_through_a_database_restart_gets_its_mail(pair, cluster):
    first, second = pair
    first.agent("luna")
    with first.spawn("listen", 120, "--name", "luna") as listener:
        eventually(lambda: first.client().agents(status="listening"), 60)
        cluster.stop()
        cluster.start()
        second.client().send("Still there?", ["@luna"])
        assert "Still there?" in listener.communicate(timeout=60)[0]


def test_revocation_ends_a_wait_in_another_process(pair):
    first, second = pair
    token = first.agent("luna").post("tokens/", {"agent": "luna"})
    wait = OpenWait(first, "inbox/?wait=600", token["token"])
    second.client().post(f"tokens/{token['id']}/revoke/")
    assert wait.answer()[0] == 401


def test_a_follower_of_the_log_misses_no_id_under_concurrent_writers(pair):
    def write(number):
        client = pair[number % 2].client()
        # Long texts take longer to commit, which lets a later id overtake an earlier one if anything can.
        return [client.send("x" * (200_000 if n % 8 == number else 1))["event_id"] for n in range(60)]

    follower, ending = Follower(pair[0]), Event()
    with ThreadPoolExecutor(9) as threads:
        following = threads.submit(follower.follow_until, ending)
        try:
            written = sorted(id for ids in threads.map(write, range(8)) for id in ids)
        finally:
            ending.set()
        following.result()
    while follower.look():
        pass

    assert follower.ids == written


def test_sigterm_ends_every_worker_and_its_waits(new_server):
    server = new_server("postgresql").start("--workers", "2")
    server.agent("luna")
    waits = [OpenWait(server, "inbox/?wait=600", agent="luna") for _ in range(10)]
    workers = children_of(server.process)

    server.stop()

    assert [wait.texts() for wait in waits] == [[]] * 10
    eventually(lambda: not any(map(is_running, workers)))


def test_workers_do_not_outlive_a_killed_parent_and_hold_its_port(new_server):
    server = new_server("postgresql").start("--workers", "2")
    workers = children_of(server.process)

    server.process.kill()
    server.process.wait()

    eventually(lambda: not any(map(is_running, workers)), 60)
    server.start()


def test_a_command_that_lacks_the_servers_database_is_refused(new_server):
    server = new_server("postgresql").start()
    refusal = server.manage("invite", env={"HCOM_DATABASE_URL": ""}, status=1).stderr
    assert "The running server uses postgresql" in refusal


FREEZE_IN_MID_WRITE = """
import os, signal
from django.db import connection
from messaging.lib.transactions import writing
with writing(), connection.connection.pipeline():
    connection.connection.execute("UPDATE messaging_device SET name = 'half done'")
    connection.connection.execute("SELECT 1").fetchall()
    print("frozen", flush=True)
    os.kill(os.getpid(), signal.SIGSTOP)
"""


def test_a_process_that_freezes_in_mid_write_loses_the_lock_and_its_write(new_server):
    server = new_server("postgresql").start()
    command = [server.commands / "hcom-server", "shell", "-v", "0", "-c", FREEZE_IN_MID_WRITE]
    with subprocess.Popen(command, env=server.env, stdout=subprocess.PIPE, text=True) as frozen:
        try:
            assert frozen.stdout.readline() == "frozen\n"
            server.hcom("start", "--as", "luna")
        finally:
            frozen.kill()

    assert "froze while it held the write lock" in server.log.read_text()
    assert "half done" not in server.hcom("tokens", "devices").stdout
