import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from hcom_cli.errors import CliError

# Longer than any test may take, so that an answer proves a wake-up.
WAIT = 120


@pytest.fixture
def pool():
    with ThreadPoolExecutor(40) as threads:
        yield threads


def parked(pool, call, *arguments, **options):
    waiting = pool.submit(call, *arguments, **options)
    time.sleep(0.3)
    assert not waiting.done()
    return waiting


def test_only_the_recipient_wakes(pool, server):
    luna, nova, kira = map(server.agent, ("luna", "nova", "kira"))
    for_nova, for_kira = parked(pool, nova.inbox, WAIT), parked(pool, kira.inbox, WAIT)
    luna.send("For nova", ["@nova"])
    assert for_nova.result(20)[0]["text"] == "For nova"
    assert not for_kira.done()
    luna.send("For kira", ["@kira"])
    assert for_kira.result(20)[0]["text"] == "For kira"


def test_more_waiters_than_threads_all_get_a_broadcast(pool, server):
    waits = [pool.submit(server.agent(f"reader{number}").inbox, WAIT) for number in range(30)]
    server.client().send("To all")
    assert [[mail["text"] for mail in wait.result(20)] for wait in waits] == [["To all"]] * 30


def test_a_wait_that_runs_out_is_empty(server):
    assert server.agent("luna").inbox(0.1) == []


def test_stopping_an_agent_ends_its_wait(pool, server):
    waiting = parked(pool, server.agent("luna").inbox, WAIT)
    server.client().stop("luna")
    with pytest.raises(CliError, match="luna has stopped"):
        waiting.result(20)


def test_a_write_by_another_process_wakes_a_waiter(pool, server):
    luna = server.agent("luna")
    waiting = parked(pool, luna.inbox, WAIT)
    server.manage(
        "shell",
        "-c",
        "from messaging.callers import Caller; from messaging.services.sending import send_message;"
        "send_message(Caller(Device.objects.get().pk), text='From outside')",
    )
    assert waiting.result(20)[0]["text"] == "From outside"


def test_twenty_sends_at_once_are_each_stored_once(pool, server):
    luna = server.agent("luna")
    sends = [server.spawn("send", "@luna", "--", f"Message {number}") for number in range(20)]
    assert [(send.communicate(timeout=90)[1], send.returncode) for send in sends] == [("", 0)] * 20
    assert sorted(mail["text"] for mail in luna.inbox()) == sorted(f"Message {number}" for number in range(20))


def test_the_stream_resumes_after_the_last_event_and_goes_on(server):
    luna = server.agent("luna")
    seen, _ = luna.send("Seen"), luna.send("Missed")
    headers = {"Authorization": f"Bearer {server.token}", "Last-Event-ID": str(seen["event_id"])}
    with server.http("GET", "/api/v1/events/stream/?type=message", headers=headers, stream=True) as stream:
        events = (json.loads(line[6:]) for line in stream.iter_lines(chunk_size=None) if line.startswith(b"data: "))
        assert next(events)["data"]["text"] == "Missed"
        server.agent("nova").send("Live")
        assert next(events)["data"]["text"] == "Live"
