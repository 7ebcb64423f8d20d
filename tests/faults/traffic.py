"""Clients that keep their own record of what the server told them."""

import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import NamedTuple

from tests.support.live import ROOT, eventually

PATIENCE = 180


class Sender:
    def __init__(self, server, name, listeners):
        self._record, self._released = server.root / f"{name}.jsonl", 0
        command = [sys.executable, "-m", "tests.faults.sender", name, *listeners]
        with self._record.open("w") as record:
            self.process = subprocess.Popen(
                command, cwd=ROOT, env=server.env, stdin=subprocess.PIPE, stdout=record, text=True
            )

    def release(self, count):
        """Lets it send this many more."""
        numbers = range(self._released, self._released + count)
        print(*numbers, sep="\n", file=self.process.stdin, flush=True)
        self._released += count

    def count(self):
        assert self.process.poll() is None, "a sender gave up"
        return self._record.read_bytes().count(b"\n")

    def confirmed(self):
        return [json.loads(line) for line in self._record.read_text().splitlines()]


class Run(NamedTuple):
    """One `hcom listen`."""

    shown: list
    succeeded: bool


class Listener:
    """Runs `hcom listen` again and again, as an agent does."""

    def __init__(self, server, name):
        self._server, self.name, self.runs, self._process = server, name, [], None

    def listen_until(self, ending):
        while not ending.wait(0.2):
            self.listen(1)

    def listen(self, seconds):
        process = self._process = self._server.spawn("listen", seconds, "--json", "--name", self.name)
        # A killed process may leave half a line.
        lines = process.communicate(timeout=PATIENCE)[0].split("\n")[:-1]
        self.runs.append(Run([json.loads(line)["event_id"] for line in lines], process.returncode == 0))

    def kill(self):
        """Returns whether it was running."""
        if (process := self._process) is None or process.poll() is not None:
            return False
        process.kill()
        return True


class Follower:
    """Reads the log by `after`, always asking for what follows the last id that it saw."""

    def __init__(self, server):
        self._client, self.ids = server.client(patience=PATIENCE), []

    def follow_until(self, ending):
        while not ending.is_set():
            self.look(wait=1)

    def look(self, wait=0):
        events = self._client.get("events/", after=self.ids[-1] if self.ids else 0, wait=wait, limit=1000)["results"]
        self.ids += [event["id"] for event in events]
        return events


class Traffic:
    def __init__(self, server, senders=8, listeners=4):
        self.server, self.released = server, 0
        self.listeners = [Listener(server, server.agent(f"listener{n}").agent) for n in range(listeners)]
        names = [listener.name for listener in self.listeners]
        self.senders = [Sender(server, server.agent(f"sender{n}").agent, names) for n in range(senders)]
        self.follower, self._ending = Follower(server), Event()
        self._threads = ThreadPoolExecutor(listeners + 1)
        self._loops = [self._threads.submit(listener.listen_until, self._ending) for listener in self.listeners]
        self._loops.append(self._threads.submit(self.follower.follow_until, self._ending))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._ending.set()
        for sender in self.senders:
            with sender.process:
                sender.process.kill()
        self._threads.shutdown()

    def release(self, each):
        for sender in self.senders:
            sender.release(each)
        self.released += each * len(self.senders)

    def wait_for(self, confirmed):
        eventually(lambda: sum(sender.count() for sender in self.senders) >= confirmed, PATIENCE)

    def kill_a_listener(self, random):
        time.sleep(random.random() / 10)
        eventually(lambda: random.choice(self.listeners).kill(), PATIENCE)

    def finish(self):
        """Lets every client catch up."""
        self.wait_for(self.released)
        self._ending.set()
        for loop in self._loops:
            loop.result()
        for listener in self.listeners:
            listener.listen(0)
        while self.follower.look():
            pass
