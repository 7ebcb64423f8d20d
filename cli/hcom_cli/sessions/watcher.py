"""One small process for each live agent, for all that no hook would tell us or that no hook should wait for.

It uploads the transcript, renews the status, notices an interrupted turn, wakes Codex, and stops the agent when the
tool's process has gone.
"""

import os
import sys
import time
from collections import deque
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread

from hcom_cli.client import Client
from hcom_cli.errors import CliError
from hcom_cli.sessions import bus
from hcom_cli.sessions.bindings import agent_of
from hcom_cli.sessions.interruptions import has_gone_quiet, is_marked_as_ended
from hcom_cli.sessions.record import HEARTBEAT_SECONDS, Live, is_running, locked
from hcom_cli.sessions.waking import RETRY_SECONDS, keep_waking_codex
from hcom_cli.transcripts.upload import bind_transcript, sync_transcript

TICK_SECONDS = 0.25


class Uploader(Thread):
    """A first upload can take minutes, and the status must be renewed meanwhile."""

    def __init__(self, agent: str) -> None:
        super().__init__(daemon=True)
        self.agent = agent
        # A session that is cleared while the server is away leaves more than one (tool, path) to catch up on.
        self.files: deque[tuple[str, str]] = deque()
        self.has_work, self.is_last_round = Event(), False

    def notice(self, tool: str, path: str) -> None:
        if not self.files or self.files[-1] != (tool, path):
            self.files.append((tool, path))
        self.has_work.set()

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
                self.upload()
            except (CliError, OSError):
                self.has_work.set()
                time.sleep(0 if self.is_last_round else RETRY_SECONDS)

    def upload(self) -> None:
        client = Client(patience=0)
        while self.files:
            bind_transcript(client, self.agent, *self.files[0])
            is_current = len(self.files) == 1
            sync_transcript(client, self.agent)
            if is_current:
                return
            self.files.popleft()


class Watcher:
    def __init__(self, name: str) -> None:
        self.name = name
        self.seen: tuple[str, int, float] | None = None
        self.changed_at = time.time()
        self.uploader = Uploader(name)
        self.waker: Thread | None = None

    def run(self) -> None:
        self.uploader.start()
        while self.look():
            time.sleep(TICK_SECONDS)
        self.uploader.finish()

    def look(self) -> bool:
        """Returns whether there is still an agent to watch."""
        with locked(self.name) as live:
            if live is None or live.watcher != os.getpid():
                return False
            self.follow_transcript(live)
            has_other_name = live.session_id and agent_of(live.session_id) != live.name
            if live.pid and (has_other_name or not is_running(live.pid)):
                bus.end(live)
            if not live.pid:
                live.delete()
                return False
            if live.tool == "codex" and not self.waker:
                self.waker = Thread(target=keep_waking_codex, args=(live.name, live.pid), daemon=True)
                self.waker.start()
            return self.renew_status(live)

    def follow_transcript(self, live: Live) -> None:
        is_marked = False
        with suppress(OSError):  # The file appears with the first prompt.
            now = (live.transcript, Path(live.transcript).stat().st_size, live.heard_at)
            if live.transcript and now != self.seen:
                self.seen, self.changed_at = now, time.time()
                self.uploader.notice(live.tool, live.transcript)
                is_marked = live.status != "listening" and is_marked_as_ended(live)
        if is_marked and live.tool == "claude":  # It marks only a turn that it keeps.
            live.unanswered = ""
        if is_marked or (live.status != "listening" and has_gone_quiet(live, self.changed_at)):
            live.set_status("listening", "interrupted")
            live.watched_at = time.time() - HEARTBEAT_SECONDS

    def renew_status(self, live: Live) -> bool:
        """Returns False if someone has stopped the agent."""
        if time.time() - live.watched_at < (HEARTBEAT_SECONDS if live.reported else RETRY_SECONDS):
            return True
        try:
            bus.report(live)
        except CliError as error:
            if bus.says_stopped(error):
                bus.leave(live)
                return False
        live.watched_at = time.time()
        live.save()
        return True


if __name__ == "__main__":
    Watcher(sys.argv[1]).run()
