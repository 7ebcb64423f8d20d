import os
import time
from collections import Counter
from random import Random
from signal import SIGKILL

from tests.faults.audit import broken_promises
from tests.faults.processes import is_running, kill_with_workers, store_of
from tests.faults.traffic import Traffic
from tests.support.live import eventually

ROUNDS = 4 if os.environ.get("HCOM_TEST_FAULTS") == "short" else 20
# Each of the 8 senders sends 10 messages in peace, and then this many in each round: 10,000 in 20 rounds.
EACH_ROUND = 62


def test_killing_the_server_the_database_and_listeners_loses_nothing(request, new_server, database, capsys):
    cluster = request.getfixturevalue("cluster") if database == "postgresql" else None
    options = ["--workers", "2"] if cluster else []
    server, random, faults, began = new_server(database).start(*options), Random(0), Counter(), time.monotonic()
    with Traffic(server) as traffic:
        traffic.release(10)
        traffic.wait_for(traffic.released)
        for round in range(ROUNDS):
            before = traffic.released
            traffic.release(EACH_ROUND)
            traffic.wait_for(before + random.randrange(50, 150))
            traffic.kill_listeners(random)
            if cluster and round % 2:
                (cluster.crash if round % 4 == 1 else cluster.stop)()
                cluster.start()
                faults["database restarts"] += 1
            traffic.wait_for(before + random.randrange(200, 300))
            workers = kill_with_workers(server)
            faults["server kills"] += 1
            faults["with sends under way"] += sum(s.count() for s in traffic.senders) < traffic.released
            eventually(lambda workers=workers: not any(map(is_running, workers)))
            server.start(*options)
            traffic.wait_for(traffic.released)
        traffic.finish()

        assert broken_promises(traffic) == {}
    shown = Counter((one.name, id) for one in traffic.listeners for run in one.runs for id in run.shown)
    faults["listener kills"] = sum(run.exit_status == -SIGKILL for one in traffic.listeners for run in one.runs)
    with capsys.disabled():
        figures = {"messages": traffic.released, "deliveries": len(shown), "shown again": shown.total() - len(shown)}
        print(f"\n{database}, {time.monotonic() - began:.0f} s: {figures | faults}")


def test_the_audit_notices_each_broken_promise(new_server):
    server = new_server("sqlite").start()
    with Traffic(server, senders=1, listeners=1) as traffic:
        traffic.release(3)
        traffic.finish()
        with_bundle, plain, last = traffic.senders[0].confirmed()
        assert broken_promises(traffic) == {}

        server.client("sender0").send(plain["text"], ["@listener0"])
        assert broken_promises(traffic).keys() == {"stored twice", "still unread", "skipped by the follower"}

        with store_of(server) as store:
            store.execute("DELETE FROM messaging_event WHERE id = ?", [with_bundle["event_id"]])
        runs = traffic.listeners[0].runs
        runs[:] = [runs[0]._replace(shown=[last["event_id"], plain["event_id"]], exit_status=0)] * 2
        expected = {"lost", "bundle without its message", "never shown", "shown again", "shown out of order"}
        assert broken_promises(traffic).keys() >= expected
