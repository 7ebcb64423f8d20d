"""Ours beside the original. It has no server, so its figure is always a whole command."""

import selectors
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

from tests.benchmarks import story
from tests.benchmarks.timing import figure, heading, interleave, medians, percentile, row, since, verdict

SENDER, READER, SINK = story.BUSY[1:4]
SETTLE_SECONDS = 0.05
SENDS_EACH = 100
CROWD = [f"crowd{number:03d}" for number in range(199)]


def compare(work, times, at_most=None):
    ratio = times["ours"] / times["peer"]
    target = (f"{at_most:g}x", verdict(ratio <= at_most)) if at_most else ("", "")
    row(work, times["ours"], times["peer"], f"{ratio:.3f}x", *target)


def table(title):
    heading(title, "Work", "Ours, ms", "Original, ms", "Ratio", "Target", "")


def peer_send(peer, ours, to, sender=SENDER):
    assert to in peer.run("send", f"@{to}", "--name", sender, "--", story.sentence(ours.rng))


def everyday(title, ours, peer, rounds):
    table(title)
    sends = {"ours": lambda: ours.send(SINK, SENDER), "peer": lambda: peer_send(peer, ours, SINK)}
    times = interleave(sends, rounds, block=20)
    middle = {name: statistics.median(values) for name, values in times.items()}
    compare("Send, REST", middle, 0.5)
    worst = percentile(times["ours"], 0.99)
    spread = worst / middle["ours"]
    row(
        "Send, REST, p99",
        worst,
        percentile(times["peer"], 0.99),
        f"{spread:.1f}x our median",
        "4x",
        verdict(spread <= 4),
    )
    wakes = {
        "ours": lambda: _wake(ours),
        "peer": lambda: _peer_wake(peer, ours, until_exit=True),
        "printing": lambda: _peer_wake(peer, ours, until_exit=False),
    }
    woken = medians(wakes, 2 * rounds)
    compare("Send until a waiting reader has it, REST; the original's `listen` exits", woken, 0.5)
    compare("The same; the original's `listen` prints", {**woken, "peer": woken["printing"]}, 0.5)
    _throughput(ours, peer)

    def through_mcp():
        assert SINK in ours.mcp("send", to=[f"@{SINK}"], text=story.sentence(ours.rng))

    def through_cli():
        assert SINK in ours.cli("send", f"@{SINK}", "--", story.sentence(ours.rng))

    compare("Send, MCP", medians({**sends, "ours": through_mcp}, rounds, block=5), 1)
    compare("Send, CLI", medians({**sends, "ours": through_cli}, rounds))
    ours.drain(SINK)
    peer.catch_up()


def _wake(ours):
    reader = ours.connect(READER)
    reader.ask("inbox/?wait=30")
    sender, text = ours.connect(SENDER), story.sentence(ours.rng)
    sender.http.connect()
    time.sleep(SETTLE_SECONDS)
    began = time.perf_counter()
    sender.ask("messages/", {"to": [f"@{READER}"], "text": text})
    mail = reader.answer()["results"]
    took = since(began)
    assert [(one["event_id"], one["text"]) for one in mail] == [(sender.answer()["event_id"], text)]
    ours.drain(READER)
    return took


def _peer_wake(peer, ours, *, until_exit):
    text = story.sentence(ours.rng)
    with peer.spawn("listen", "30", "--name", READER) as reader:
        time.sleep(SETTLE_SECONDS)
        began = time.perf_counter()
        with peer.spawn("send", f"@{READER}", "--name", SENDER, "--", text) as sender:
            shown = reader.stdout.read() if until_exit else reader.stdout.readline()
            took = since(began)
            sender.stdout.read()
        assert text.encode() in shown + reader.stdout.read()
    return took


def _throughput(ours, peer):
    def race(send):
        with ThreadPoolExecutor(8) as threads:
            began = time.perf_counter()
            list(threads.map(lambda sender: [send(sender) for _ in range(SENDS_EACH)], story.BUSY[4:12]))
            return since(began)

    def our_race():
        ours.drain(SINK)
        took = race(lambda sender: ours.send(SINK, sender))
        assert ours.rest(f"agents/{SINK}/")["unread_count"] == 8 * SENDS_EACH
        return took

    def peer_race():
        peer.catch_up()
        return race(lambda sender: peer_send(peer, ours, SINK, sender))

    rates = {name: 8000 * SENDS_EACH / took for name, took in medians({"ours": our_race, "peer": peer_race}, 7).items()}
    ratio = rates["ours"] / rates["peer"]
    row(
        "Sends a second, 8 senders",
        *(f"{figure(rate)}/s" for rate in rates.values()),
        f"{ratio:.2f}x",
        "2x or more",
        verdict(ratio >= 2),
    )


def old_history(title, ours, peer, rounds, *, has_targets):
    table(title)
    depth, thread, quiet = f"({story.CHAIN_DEPTH} levels)", story.OLDEST_THREAD, story.QUIET
    cases = {
        "The oldest chain of 100": (
            lambda store: ["bundle", "chain", store.tips["old_chain"]],
            lambda text: depth in text,
            lambda: len(ours.rest(f"bundles/{ours.tips['old_chain']}/chain/")["results"]) == story.CHAIN_DEPTH,
        ),
        "The oldest thread": (
            lambda store: ["events", "--thread", thread],
            lambda text: text.count("\n") == 20,
            lambda: len(ours.rest(f"events/?thread={thread}&order=desc&limit=20")["results"]) == 20,
        ),
        "`prepare` for a quiet agent": (
            lambda store: ["bundle", "prepare", "--for", quiet],
            lambda text: f"Context: {quiet}" in text,
            lambda: ours.rest(f"bundles/prepare/?agent={quiet}")["agent"] == quiet,
        ),
    }
    for work, case in cases.items():
        times = _three_ways(ours, peer, *case, rounds=min(rounds, 7))
        compare(f"{work}, REST", {**times, "ours": times["rest"]}, has_targets and 0.05)
        compare(f"{work}, CLI", {**times, "ours": times["cli"]}, has_targets and 0.5)


def _three_ways(ours, peer, command, is_right, rest, *, rounds):
    def checked(outcome):
        assert outcome

    trials = {
        "rest": lambda: checked(rest()),
        "cli": lambda: checked(is_right(ours.cli(*command(ours), agent=None))),
        "peer": lambda: checked(is_right(peer.run(*command(peer)))),
    }
    return medians(trials, rounds)


def crowd(title, ours, peer):
    table(title)
    for name in CROWD:
        ours.rest("agents/", {"name": name}, agent=None)
    peer.start(CROWD)
    direct = {"ours": [], "peer": []}
    rounds = {"ours": lambda: _our_crowd(ours, direct["ours"]), "peer": lambda: _peer_crowd(peer, ours, direct["peer"])}
    broadcast = medians(rounds, 5)
    compare(
        "A direct send while 199 others wait", {name: statistics.median(times) for name, times in direct.items()}, 0.1
    )
    compare("A broadcast until 199 waiting readers have it", broadcast, 1)
    for name in CROWD:
        ours.rest(f"agents/{name}/stop/", {}, agent=None)
    for name in story.AGENTS:
        ours.drain(name)


def _direct_sends(send, times):
    for _ in range(3):
        time.sleep(0.3)
        began = time.perf_counter()
        send()
        times.append(since(began))


def _until_all_can_be_read(streams, start):
    with selectors.DefaultSelector() as waiting:
        for stream in streams:
            waiting.register(stream, selectors.EVENT_READ)
        assert not waiting.select(0), "a reader was not waiting"
        began = time.perf_counter()
        started = start()
        while waiting.get_map():
            ready = waiting.select(60)
            assert ready, "a reader was never woken"
            for key, _ in ready:
                waiting.unregister(key.fileobj)
        return since(began), started


def _our_crowd(ours, direct):
    readers = [ours.connect(name) for name in CROWD]
    for reader in readers:
        reader.ask("inbox/?wait=120")
    time.sleep(1)
    _direct_sends(lambda: ours.send(SINK, SENDER), direct)
    text, sender = story.sentence(ours.rng), ours.connect(SENDER)
    took, _ = _until_all_can_be_read(
        [reader.http.sock for reader in readers], lambda: sender.ask("messages/", {"text": text})
    )
    sent = sender.answer()["event_id"]
    for reader in readers:
        assert [mail["text"] for mail in reader.answer()["results"]] == [text]
        reader("inbox/receipts/", {"event_ids": [sent]})
    return took


def _peer_crowd(peer, ours, direct):
    peer.catch_up()
    readers = [peer.spawn("listen", "120", "--name", name) for name in CROWD]
    time.sleep(4)
    _direct_sends(lambda: peer_send(peer, ours, SINK), direct)
    text = story.sentence(ours.rng)
    took, sender = _until_all_can_be_read(
        [reader.stdout for reader in readers], lambda: peer.spawn("send", "--name", SENDER, "--", text)
    )
    sender.communicate()
    assert all(text.encode() in reader.communicate()[0] for reader in readers)
    return took
