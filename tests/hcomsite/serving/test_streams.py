import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import islice

import requests
from django.db import connection
from django.test.utils import CaptureQueriesContext

from messaging.api.event_stream import Reader, next_chunks
from messaging.selectors.events import last_event_id


def open_stream(server, query="", token=None):
    headers = {"Authorization": f"Bearer {token or server.token}"}
    return server.http("GET", f"/api/v1/events/stream/?{query}", headers=headers, stream=True, timeout=10)


def events_of(stream):
    return (json.loads(line[6:]) for line in stream.iter_lines(chunk_size=None) if line.startswith(b"data: "))


def test_each_stream_gets_what_its_filter_lists_in_order_also_if_it_reads_late(server):
    agents = [server.agent(name) for name in ("luna", "nova", "kira")]
    queries = ["", "type=message", "from=luna", "mention=nova&from=kira", "thread=t1", "thread=t0&thread=t2"] * 2
    start = server.client().send("Start")["event_id"]

    def write(agent):
        for number in range(45):
            # Some are large, so that a stream's socket fills up before it is read.
            agent.send("word " * (40_000 if number % 4 == 0 else 1), ["@nova", "@luna"], thread=f"t{number % 3}")

    with ExitStack() as stack, ThreadPoolExecutor(3) as threads:
        streams = [stack.enter_context(open_stream(server, query)) for query in queries[:6]]
        writing = threads.map(write, agents)
        streams += [stack.enter_context(open_stream(server, f"{query}&after={start}")) for query in queries[6:]]
        list(writing)
        for query, stream in zip(queries, streams, strict=True):
            listed, address = [], f"{server.url}/api/v1/events/?{query}&after={start}"
            while address:
                page = server.http("GET", address.removeprefix(server.url), headers=stream.request.headers).json()
                listed, address = listed + [event["id"] for event in page["results"]], page["next"]
            assert len(listed) >= 45
            assert [event["id"] for event in islice(events_of(stream), len(listed))] == listed


def test_a_revoked_stream_gets_nothing_more_while_others_go_on(server):
    owner = server.agent("luna")
    token = owner.post("tokens/", {"agent": "luna"})
    with open_stream(server, "type=message", token["token"]) as revoked, open_stream(server, "type=message") as other:
        events = events_of(revoked)
        owner.send("Before", ["@bigboss"])
        assert next(events)["data"]["text"] == "Before"
        owner.post(f"tokens/{token['id']}/revoke/")
        owner.send("After", ["@bigboss"])
        assert list(events) == []
        assert [event["data"]["text"] for event in islice(events_of(other), 2)] == ["Before", "After"]


def test_a_page_is_told_of_each_change(server):
    with requests.Session() as browser:
        browser.trust_env = False
        browser.get(server.login_link)
        with browser.get(f"{server.url}/changes/", stream=True, timeout=10) as stream:
            signals = filter(None, stream.iter_lines(chunk_size=None))
            for name in ("luna", "nova", "kira"):
                assert next(signals) == b"data: look"
                server.agent(name)


def test_streams_that_cannot_match_add_no_query_to_a_look(luna, nova):
    position = last_event_id()
    luna.send("@nova")

    def look(idle_streams):
        queries = ["from=luna", *(f"thread=other{number}" for number in range(idle_streams))]
        with CaptureQueriesContext(connection) as captured:
            chunks = next_chunks({(Reader(query, None, has_token=True), position) for query in queries})
        assert [reader.query for (reader, _), chunk in chunks.items() if chunk.body] == ["from=luna"]
        assert {chunk.position for chunk in chunks.values()} == {last_event_id()}
        return len(captured)

    assert look(200) == look(0) > 0


def test_a_stream_on_a_browsers_login_is_left_to_be_authenticated_again(db):
    assert next_chunks({(Reader("", None, has_token=False), 0)}) == {}
