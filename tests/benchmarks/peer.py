"""A store of the original hcom. Its history is inserted in its own row format, with its indexes and triggers on."""

import json
import os
import random
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from datetime import UTC, datetime

from tests.benchmarks import story
from tests.support.live import ROOT

VERSION = "0.7.31"
FOLDER = ROOT / ".cache" / f"hcom-{VERSION}"
BINARY = FOLDER / "bin" / "hcom"


def install():
    """Into a virtual environment of its own, since its command has the same name as ours."""
    if not BINARY.exists():
        subprocess.run([sys.executable, "-m", "venv", FOLDER], check=True)
        subprocess.run([FOLDER / "bin/pip", "install", "-q", "--only-binary", ":all:", f"hcom=={VERSION}"], check=True)


class Peer:
    def __init__(self, root):
        assert [name for _, name in socket.if_nameindex()] == ["lo"], "the original must not reach a network"
        self.root, self.tips = root, {}
        self.env = {"PATH": "/usr/bin:/bin", "HOME": str(root / "home"), "HCOM_DIR": str(root / "hcom")}
        for folder in ("home", "hcom/.tmp/flags"):
            (root / folder).mkdir(parents=True)
        (root / "hcom/.tmp/flags/update_check").touch()

    def spawn(self, *arguments):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        return subprocess.Popen([BINARY, *arguments], env=self.env, cwd=self.root, **pipes)

    def run(self, *arguments):
        with self.spawn(*arguments) as process:
            output = process.stdout.read().decode()
        assert process.returncode == 0, (arguments, output)
        return output

    def start(self, names):
        for name in names:
            self.run("start", "--name", name)
            self.run("bundle", "list", "--name", name)  # An agent counts as launching until its first command.

    def fill(self, length, seed):
        story.write_files(self.root, seed)
        self.start(story.AGENTS)
        with self._database() as database, database:
            database.execute("PRAGMA synchronous=OFF")
            database.execute("PRAGMA cache_size=-400000")
            database.execute("CREATE TEMP TABLE fill(timestamp, type, instance, data)")
            database.executemany("INSERT INTO fill VALUES (?, ?, ?, ?)", self._rows(length, seed))
            database.execute("INSERT INTO events(timestamp, type, instance, data) SELECT * FROM fill")
        os.sync()
        self.catch_up()
        return self

    def catch_up(self):
        """Marks all mail as read. An agent far behind would make the original slower than it usually is."""
        with self._database() as database, database:
            database.execute("UPDATE instances SET last_event_id = (SELECT max(id) FROM events)")

    def _database(self):
        # Never kept open: that would spare the original the checkpoint that it makes when it closes.
        return closing(sqlite3.connect(self.root / "hcom" / "hcom.db", timeout=10))

    def _rows(self, length, seed):
        ids = iter(random.Random(seed).sample(range(16**8), length // 20 + 300))
        first_second = time.time() - 60 - length
        for number, beat in enumerate(story.history(length, seed)):
            when = datetime.fromtimestamp(first_second + number, UTC).isoformat(timespec="microseconds")
            kind = beat.kind if beat.kind in ("message", "bundle") else "status"
            data = self._bundle(beat, f"bundle:{next(ids):08x}") if kind == "bundle" else _data(beat)
            yield when, kind, beat.agent, json.dumps(data, separators=(",", ":"))

    def _bundle(self, beat, bundle_id):
        transcript = [{"detail": "normal", "range": "1-2"}]
        refs = {"events": ["{}-{}".format(*story.BUNDLED)], "files": story.FILES, "transcript": transcript}
        data = {
            "bundle_id": bundle_id,
            "created_by": beat.agent,
            "title": "Work",
            "description": beat.text,
            "refs": refs,
        }
        if beat.role and beat.role in self.tips:
            data["extends"] = self.tips[beat.role]
        self.tips[beat.role] = bundle_id
        return data


def _data(beat):
    if beat.kind != "message":
        return {"context": "tool:Edit" if beat.kind == "edit" else "tool:Bash", "status": "active", "detail": beat.text}
    routing = {"delivered_to": [beat.to], "mentions": [beat.to], "scope": "mentions", "thread": beat.thread}
    return {"from": beat.agent, "sender_kind": "instance", "text": beat.text, **routing}
