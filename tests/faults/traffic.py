"""Clients that keep their own record of what the server told them."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import NamedTuple

from tests.support.live import ROOT, eventually

RETRY_SECONDS = 180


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
    exit_status: int


class Listener:
    """Runs `hcom listen` again and again, as an agent does."""

    def __init__(self, server, name):
        self._server, self.name, self.runs, self._process = server, name, [], None
        self.dies_when_it_shows_mail = False

    def listen_until(self, ending):
        while not ending.wait(0.2):
            self.listen(1)

    def listen(self, seconds):
        arguments = ("listen", seconds, "--json", "--name", self.name)
        with self._server.spawn(*arguments, stderr=subprocess.DEVNULL) as self._process:
            output = self._process.stdout.readline()
            if output and self.dies_when_it_shows_mail:
                self.dies_when_it_shows_mail = False
                self.kill()
            output += self._process.stdout.read()
        # A killed process may leave half a line.
        shown = [json.loads(line)["event_id"] for line in output.split("\n")[:-1]]
        self.runs.append(Run(shown, self._process.returncode))

    def kill(self):
        if self._process:
            self._process.kill()


class Follower:
    """Reads the log by `after`, always asking for what follows the last id that it saw."""

    def __init__(self, server):
        self._client, self.ids = server.client(retry_seconds=RETRY_SECONDS), []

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
        eventually(lambda: sum(sender.count() for sender in self.senders) >= confirmed, RETRY_SECONDS)

    def kill_listeners(self, random):
        """One now, whatever it is doing, and another between showing mail and confirming it."""
        now, later = random.sample(self.listeners, 2)
        now.kill()
        later.dies_when_it_shows_mail = True

    def finish(self):
        """Lets every client catch up."""
        self.wait_for(self.released)
        self._ending.set()
        for loop in self._loops:
            loop.result()
        for listener in self.listeners:
            listener.dies_when_it_shows_mail = False
            listener.listen(0)
        while self.follower.look():
            pass
