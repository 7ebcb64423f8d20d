"""One small process for each live agent, for all that no hook would tell us or that no hook should wait for.

It uploads the transcript, renews the status, notices an interrupted turn, wakes a tool that no hook can wake, and stops
the agent when the tool's process has gone.
"""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread

from hcom_cli.client import Client
from hcom_cli.errors import CliError
from hcom_cli.sessions import bus, leaving
from hcom_cli.sessions.bindings import agent_of
from hcom_cli.sessions.interruptions import has_gone_quiet, is_marked_as_ended
from hcom_cli.sessions.processes import is_running
from hcom_cli.sessions.record import HEARTBEAT_SECONDS, SessionRecord, locked
from hcom_cli.sessions.waking import RETRY_SECONDS, keep_nudging
from hcom_cli.transcripts.bindings import close_transcripts, open_binding
from hcom_cli.transcripts.upload import upload_transcripts

TICK_SECONDS = 0.25
# How long a tool gets, after its last hook, to finish its transcript and exit.
EXIT_SECONDS = 2


class Uploader(Thread):
    """A first upload can take minutes, and the status must be renewed meanwhile."""

    def __init__(self, agent: str) -> None:
        super().__init__(daemon=True)
        self.agent = agent
        self.has_work, self.is_last_round = Event(), False

    def finish(self) -> None:
        self.is_last_round = True
        self.has_work.set()
        self.join()

    def run(self) -> None:
        is_last_round = False
        while not is_last_round and self.has_work.wait():
            self.has_work.clear()
            is_last_round = self.is_last_round
            try:
                upload_transcripts(Client(retry_seconds=0), self.agent)
            except (CliError, OSError):
                self.has_work.set()
                time.sleep(0 if self.is_last_round else RETRY_SECONDS)


class Watcher:
    def __init__(self, name: str) -> None:
        self.name, self.host = name, 0
        self.last_seen: tuple[str, int, float, bool] | None = None
        self.changed_at = time.time()
        self.uploader = Uploader(name)
        self.nudger: Thread | None = None

    def run(self) -> None:
        self.uploader.start()
        while self.check_session():
            time.sleep(TICK_SECONDS)
        self.close_transcript()
        self.uploader.finish()

    def check_session(self) -> bool:
        """Returns whether there is still an agent to watch."""
        with locked(self.name) as record:
            if record is None or record.watcher != os.getpid():
                return False
            self.host = record.host
            has_other_name = record.session_id and agent_of(record.session_id) != record.name
            if record.pid and (has_other_name or not is_running(record.pid)):
                leaving.end(record)
            if not record.pid:
                record.delete()
                return False
            self.follow_transcript(record)
            if record.adapter.woken_by == "watcher" and not self.nudger:
                self.nudger = Thread(target=keep_nudging, args=(record.name, record.pid), daemon=True)
                self.nudger.start()
            return self.renew_status(record)

    def follow_transcript(self, record: SessionRecord) -> None:
        is_marked = False
        with suppress(OSError):  # The file appears with the first prompt.
            seen = (record.transcript, Path(record.transcript).stat().st_size, record.heard_at, record.started)
            if record.transcript and seen != self.last_seen:
                self.last_seen, self.changed_at = seen, time.time()
                self.uploader.has_work.set()
                is_marked = record.status != "listening" and is_marked_as_ended(record)
        if is_marked and record.adapter.marks_only_kept_turns:
            record.unanswered = ""
        if is_marked or (record.status != "listening" and has_gone_quiet(record, self.changed_at)):
            record.set_status("listening", "interrupted")
            record.watched_at = time.time() - HEARTBEAT_SECONDS

    def renew_status(self, record: SessionRecord) -> bool:
        """Returns False if the stay is over."""
        if time.time() - record.watched_at < (HEARTBEAT_SECONDS if record.reported else RETRY_SECONDS):
            return True
        try:
            bus.report(record)
        except CliError as error:
            if bus.says_stay_is_over(error):
                leaving.leave(record)
                return False
        record.watched_at = time.time()
        record.save()
        bus.share_transcript(record)
        return True

    def close_transcript(self) -> None:
        deadline = time.monotonic() + EXIT_SECONDS
        while open_binding(self.name) and is_running(self.host) and time.monotonic() < deadline:
            time.sleep(TICK_SECONDS / 5)
        close_transcripts(self.name, watcher=os.getpid())


if __name__ == "__main__":
    Watcher(sys.argv[1]).run()
