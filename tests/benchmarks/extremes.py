"""Many waiters, a cold start, and inputs at the limits."""

import json
import os
import time
import uuid
from pathlib import Path

from tests.benchmarks import operations, story
from tests.benchmarks.timing import figure, heading, medians, row, since, verdict

WAITERS = 1000
IDLE_SECONDS = 5
TRANSCRIPT_BYTES = 100_000_000


def _memory_mb(pid, field):
    line = next(line for line in Path(f"/proc/{pid}/status").read_text().splitlines() if line.startswith(field))
    return int(line.split()[1]) / 1024


def _cpu_seconds(pid):
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def _report(work, value, unit, limit=None):
    row(work, f"{figure(value)} {unit}", *((f"{limit:g} {unit}", verdict(value < limit)) if limit else ("", "")))


def measure(title, store):
    heading(title, "Work", "Ours", "Target: under", "")
    for part in (_start, _waiters, _large_message, _large_bundle, _large_transcript):
        part(store)


def _start(store):
    def restart():
        store.server.stop()
        began = time.perf_counter()
        store.server.start()
        return since(began)

    _report("Server start, until it answers", medians({"start": restart}, 5)["start"] / 1000, "s", 1.5)


def _waiters(store):
    pid, names = store.server.process.pid, [f"waiter-{number}" for number in range(WAITERS)]
    for name in names:
        store.rest("agents/", {"name": name}, agent=None)
    readers = [store.connect(name) for name in names]
    for reader in readers:
        reader.ask("inbox/?wait=120")
    time.sleep(3)
    before = _cpu_seconds(pid)
    time.sleep(IDLE_SECONDS)
    _report("1,000 waiting readers: the server's CPU", (_cpu_seconds(pid) - before) / IDLE_SECONDS * 100, "%", 1)
    _report("1,000 waiting readers: the server's memory", _memory_mb(pid, "VmRSS"), "MB", 150)
    sent = store.rest("messages/", {"to": ["@waiter-"], "text": "Wake up"})["event_id"]
    assert all(reader.answer()["results"][0]["event_id"] == sent for reader in readers)
    for name in names:
        store.rest(f"agents/{name}/stop/", {}, agent=None)


def _large_message(store):
    text = "\n".join(story.sentence(store.rng) for _ in range(6500))[: 2**20]
    trials = {
        "Send of 1 MiB, REST": lambda: store.send(operations.OTHER, text=text),
        "Send of 1 MiB, CLI": lambda: operations.has("Sent to", store.cli("send", f"@{operations.OTHER}", input=text)),
    }
    for work, took in medians(trials, 5).items():
        _report(work, took, "ms")


def _large_bundle(store):
    folder, author = store.server.cwd / "large", store.rest("agents/", {"name": "author"}, agent=None)["name"]
    folder.mkdir()
    for number in range(1000):
        (folder / f"file{number}.py").write_text(story.source_file(store.rng, 300))
    first = store.rest("status/")["last_event_id"] + 1
    for batch in range(10):
        entries = []
        for exchange in range(batch * 200, batch * 200 + 200):
            entries.append({"exchange": str(exchange), "key": "p", "kind": "prompt", "text": story.sentence(store.rng)})
            call = {"exchange": str(exchange), "kind": "tool", "tool": "Bash", "command": "make"}
            entries += [{**call, "key": str(key), "output": story.sentence(store.rng)} for key in range(5)]
        store.rest(f"agents/{author}/transcript/", {"entries": entries})
    refs = ["--files", "large", "--events", f"{first}-{first + 9999}", "--transcript", "1-2000:detailed"]
    what = "A bundle of 1,000 files, 10,000 events and 2,000 exchanges"
    began = time.perf_counter()
    bundle = store.cli("bundle", "create", "Large", "--description", "At every limit", *refs, agent=author).strip()
    _report(f"{what}: `bundle create`", since(began) / 1000, "s", 5)

    def expand():
        whole = store.rest(f"bundles/{bundle}/expand/")
        assert (len(whole["files"]), len(whole["events"]), whole["exchange_count"]) == (1000, 10_000, 2000)

    trials = {
        "expansion, REST": expand,
        "`bundle cat`": lambda: operations.has("EVENTS (10000)", store.cli("bundle", "cat", bundle)),
        "`bundle cat --contents`": lambda: operations.has("compute(", store.cli("bundle", "cat", bundle, "--contents")),
        "its page": lambda: operations.has("At every limit", store.page(f"/bundles/{bundle}/")),
    }
    for work, took in medians(trials, 3).items():
        _report(f"The same: {work}", took / 1000, "s", 1)
    _report("The same: the server's peak memory", _memory_mb(store.server.process.pid, "VmHWM"), "MB", 300)


def _large_transcript(store):
    name = "verbose"
    operations.join(store, name)
    with (store.server.cwd / f"{name}.jsonl").open("a") as file:
        while file.tell() < TRANSCRIPT_BYTES:
            answer = [{"type": "text", "text": story.source_file(store.rng, 1000)}]
            for kind, content in (("user", story.sentence(store.rng)), ("assistant", answer)):
                print(json.dumps({"type": kind, "uuid": str(uuid.uuid4()), "message": {"content": content}}), file=file)
        print(json.dumps({"type": "user", "uuid": "last", "message": {"content": "The last prompt"}}), file=file)
    began = time.perf_counter()
    store.cli("start", "--transcript", f"{name}.jsonl", agent=name, env={"CLAUDE_CODE_SESSION_ID": name}, timeout=600)
    _report("First upload of a 100 MB transcript", since(began) / 1000, "s")
    operations.has("The last prompt", store.cli("transcript", name, "--last", "1"))
    times = medians({"hook": lambda: operations.silent_hook(name)(store), "python": store.import_requests}, 15)
    _report("A hook with that transcript, of `import requests`", times["hook"] / times["python"], "x", 1.25)
    store.rest(f"agents/{name}/stop/", {})
