"""Fills one of our stores with the story: `python -m tests.benchmarks.fill LENGTH SEED`. Prints the chains' tips.

Agents and bundles go through the services. The other rows are inserted in bulk, with all indexes and triggers on.
"""

import json
import os
import random
import sys
from collections import defaultdict
from datetime import timedelta
from itertools import islice

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "hcomsite.settings"
django.setup()

# ruff: noqa: E402
from django.db import connection
from django.utils import timezone

from bundles.services.creation import create_bundle, plan_bundle
from bundles.services.snapshots import Snapshot
from messaging.callers import Author, Caller
from messaging.lib.statements import insert
from messaging.lib.transactions import writing
from messaging.models import Delivery, Device, Event, Exchange, Message, Step, Thread
from messaging.selectors.events import last_event_id
from messaging.services.agents import start_agent
from tests.benchmarks import story

STEPS_PER_EXCHANGE = 10


class Filler:
    def __init__(self, length, seed):
        self.rng, self.tips = random.Random(seed), {}
        self.device_id = Device.objects.get().pk
        self.agents = {name: start_agent(Caller(self.device_id), name=name) for name in story.AGENTS}
        self.snapshots = [Snapshot(path, data=story.source_file(self.rng).encode()) for path in story.FILES]
        self.clock, self.event_id = timezone.now() - timedelta(seconds=length + 600), last_event_id()
        self.pending, self.threads, self.members = defaultdict(list), {}, set()
        self.exchanges, self.step_counts = {}, defaultdict(int)

    def add(self, beat):
        self.clock, self.event_id = self.clock + timedelta(seconds=1), self.event_id + 1
        agent = self.agents[beat.agent]
        {"bundle": self._bundle, "message": self._message}.get(beat.kind, self._tool_call)(agent, beat)

    def flush(self):
        for model in (Event, Message, Delivery, Step):
            insert(self.pending.pop(model, []))

    def finish(self):
        Thread.objects.bulk_update(self.threads.values(), ["message_count", "last_event_id", "last_message_at"], 500)
        insert([Thread.members.through(thread_id=thread, agent_id=agent) for thread, agent in self.members])
        assert last_event_id() == self.event_id

    def _event(self, agent, type, **fields):
        self.pending[Event].append(Author.of_agent(agent).event(type, timestamp=self.clock, **fields))

    def _message(self, agent, beat):
        thread = self.threads.get(beat.thread) or self.threads.setdefault(
            beat.thread, Thread.objects.create(name=beat.thread)
        )
        thread.message_count, thread.last_event_id, thread.last_message_at = (
            thread.message_count + 1,
            self.event_id,
            self.clock,
        )
        recipient_id = self.agents[beat.to].pk
        self.members |= {(thread.pk, agent.pk), (thread.pk, recipient_id)}
        self._event(agent, "message", thread_id=thread.pk)
        self.pending[Message].append(Message(event_id=self.event_id, text=beat.text, size=len(beat.text)))
        self.pending[Delivery].append(
            Delivery(message_id=self.event_id, agent_id=recipient_id, queued=False, delivered_at=self.clock)
        )

    def _tool_call(self, agent, beat):
        position, step = divmod(self.step_counts[agent.pk], STEPS_PER_EXCHANGE)
        self.step_counts[agent.pk] += 1
        if step == 0:
            prompt = story.sentence(self.rng, 12)
            self.exchanges[agent.pk] = Exchange(
                agent_id=agent.pk, position=position + 1, key=str(position), prompt=prompt, timestamp=self.clock
            )
            insert([self.exchanges[agent.pk]], set_ids=True)
        is_edit, exchange_id = beat.kind == "edit", self.exchanges[agent.pk].pk
        tool = "Edit" if is_edit else "Bash"
        facts = (
            {"file": beat.text, "edits": [{"file": beat.text, "diff": "-a\n+b\n"}]}
            if is_edit
            else {"command": beat.text}
        )
        self.pending[Step].append(
            Step(exchange_id=exchange_id, key=str(step), kind="tool", tool=tool, output="ok", **facts)
        )
        edit = {"is_edit": True, "file_name": beat.text.rpartition("/")[2]} if is_edit else {}
        self._event(
            agent, "status", status="active", context=f"tool:{tool}", detail=beat.text, exchange_id=exchange_id, **edit
        )

    def _bundle(self, agent, beat):
        self.flush()
        caller, is_large = Caller(self.device_id, agent=agent), beat.role == "oldest"
        events = story.BUNDLED if is_large else (self.event_id - 3, self.event_id - 1)
        plan = plan_bundle(
            caller,
            title=story.sentence(self.rng, 3),
            description=beat.text,
            refs={"events": ["{}-{}".format(*events)], "transcript": ["1:detailed"] if is_large else []},
            extends=self.tips.get(beat.role) if beat.role else None,
            snapshots=self.snapshots if is_large else [self.rng.choice(self.snapshots)],
        )
        self.tips[beat.role] = create_bundle(caller, plan)["bundle_id"]


def main(length, seed):
    if connection.vendor == "sqlite":
        connection.cursor().execute("PRAGMA cache_size=-400000")
    filler, beats = Filler(length, seed), story.history(length, seed)
    while batch := list(islice(beats, max(1000, filler.event_id // 2))):
        with writing():
            for beat in batch:
                filler.add(beat)
            filler.flush()
        _tidy()
    with writing():
        filler.finish()
    _tidy()
    print(json.dumps(filler.tips))


def _tidy():
    """What autovacuum, or SQLite's own checkpoints, would have done while this history was made."""
    connection.cursor().execute(
        "VACUUM ANALYZE" if connection.vendor == "postgresql" else "PRAGMA wal_checkpoint(TRUNCATE)"
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
