"""One small process for each live agent, for all that no hook would tell us or that no hook should wait for.

It uploads the transcript, renews the status, notices an interrupted turn, tells hooks whether there is mail, wakes a
tool that no hook can wake, withdraws the approvals of ended dialogs, and stops the agent when its process has gone.
"""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread

from hcom_cli.client import Client
from hcom_cli.errors import CliError
from hcom_cli.sessions import bus, leaving, lookout, receipts
from hcom_cli.sessions.bindings import agent_of, bind
from hcom_cli.sessions.dialogs import Withdrawer
from hcom_cli.sessions.interruptions import end_turn, end_turn_if_idle, end_turn_if_marked
from hcom_cli.sessions.local_server import revive_server
from hcom_cli.sessions.naming import successor_for
from hcom_cli.sessions.processes import is_running
from hcom_cli.sessions.record import HEARTBEAT_SECONDS, LAUNCHING, SessionRecord, load, locked
from hcom_cli.sessions.stays import last_restore
from hcom_cli.sessions.waking import RETRY_SECONDS, keep_nudging
from hcom_cli.transcripts.bindings import close_transcripts, open_binding
from hcom_cli.transcripts.upload import upload_transcripts

TICK_SECONDS = 0.25
# How long a tool gets, after its last hook, to finish its transcript and exit.
EXIT_SECONDS = 2
LAUNCH_SECONDS = 20
NO_HOOK_YET = "no hook has run yet: a dialog may be open, or hooks may be off"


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
        # By the clock that stands still while a laptop sleeps, which is no silence of the tool's.
        self.began_at = self.changed_at = time.monotonic()
        self.on_screen: str | None = None
        self.was_refused = False
        self.restored_at: str | None = None
        self.uploader, self.withdrawer = Uploader(name), Withdrawer(name)
        self.nudger: Thread | None = None

    def run(self) -> None:
        self.uploader.start()
        self.withdrawer.start()
        Thread(target=lookout.answer_hooks, args=(self.name, os.getpid()), daemon=True).start()
        while self.check_session():
            time.sleep(TICK_SECONDS)
            self.follow_screen()
        lookout.close(os.getpid())
        self.close_transcript()
        self.uploader.finish()
        self.withdrawer.finish()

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
            before = dict(vars(record))
            self.follow_turn(record)
            if vars(record) != before:
                record.save()
            if record.adapter.woken_by == "watcher" and not self.nudger:
                self.nudger = Thread(target=keep_nudging, args=(record.name, record.pid), daemon=True)
                self.nudger.start()
            return self.renew_status(record)

    def follow_screen(self) -> None:
        """For a tool that changes sessions with no hook."""
        seen = load(self.name)
        if not seen or seen.watcher != os.getpid() or not seen.pid or seen.hooks_are_off:
            return
        if not (session_id := seen.adapter.session_on_screen(seen)) or session_id == self.on_screen:
            return
        try:
            successor = successor_for(self.name, session_id) if session_id != seen.session_id else None
        except CliError:
            return
        self.on_screen = session_id
        with locked(successor.name if successor else self.name) as stored:
            record = stored if stored and stored.pid else successor
            if record and record.session_id != session_id:
                end_turn(record, "start")
                with record.changing_reach():
                    record.wakeable, record.set_aside, record.nudges = record.adapter.woken_by is not None, [], 0
                if record is successor:
                    bind(session_id, record.name, record.stay)
                    record.session_id = session_id
                    record.ensure_watcher()
                record.save()

    def follow_turn(self, record: SessionRecord) -> None:
        size = -1
        with suppress(OSError):  # The file appears with the first prompt.
            size = Path(record.transcript).stat().st_size if record.transcript else -1
        if (seen := (record.transcript, size, record.heard_at, record.started)) != self.last_seen:
            self.last_seen, self.changed_at = seen, time.monotonic()
            if size >= 0:
                self.uploader.has_work.set()
                end_turn_if_marked(record)
        end_turn_if_idle(record, time.monotonic() - self.changed_at)
        if record.is_idle:
            with record.changing_reach():
                record.out_of_reach = not record.adapter.can_wake(record)
        elif record.context == "approval" and record.adapter.busy_since(record) > record.heard_at:
            # No hook says that a dialog was allowed until the call has ended.
            record.set_status("active", "tool")
        elif record.context == LAUNCHING and time.monotonic() - self.began_at > LAUNCH_SECONDS:
            record.set_status("blocked", LAUNCHING, record.detail if record.hooks_are_off else NO_HOOK_YET)

    def renew_status(self, record: SessionRecord) -> bool:
        """Returns False if the stay is over."""
        has_receipts = any(showing["is_proven"] for showing in record.showings)
        if not record.reported or has_receipts:
            pause = RETRY_SECONDS if self.was_refused else 0
        else:
            pause = RETRY_SECONDS if record.has_news else HEARTBEAT_SECONDS
        if abs(time.time() - record.watched_at) < pause:
            return True
        has_restored = False
        try:
            receipts.send(record)
            bus.report(record)
            has_restored = self.sees_a_restore(record)
        except CliError as error:
            if bus.is_stay_over(record, error):
                leaving.leave(record)
                return False
            revive_server(error)
        self.was_refused = not record.reported or any(showing["is_proven"] for showing in record.showings)
        record.mark_watched()
        record.save()
        bus.share_transcript(record)
        if has_restored:
            self.uploader.has_work.set()
        return True

    def sees_a_restore(self, record: SessionRecord) -> bool:
        """An idle session has no other reason to upload again."""
        before, self.restored_at = self.restored_at, last_restore(bus.client(record))
        return self.restored_at != before

    def close_transcript(self) -> None:
        deadline = time.monotonic() + EXIT_SECONDS
        while open_binding(self.name) and is_running(self.host) and time.monotonic() < deadline:
            time.sleep(TICK_SECONDS / 5)
        close_transcripts(self.name, watcher=os.getpid())


if __name__ == "__main__":
    Watcher(sys.argv[1]).run()
