"""Running the readers of the log, in one of the server's processes."""

import asyncio
import logging
import time
from concurrent.futures import ThreadPoolExecutor

from django.db import Error as DatabaseError
from django.db import connection

from hcomsite.log_readers import READERS
from hcomsite.serving.waiting import Waiter
from messaging.lib.errors import Refused
from messaging.lib.wakeups import EVENTS, EVERYONE, registry
from messaging.selectors.events import last_event_id
from messaging.services.log_readers import LogReader

_log = logging.getLogger(__name__)
_LOOK_AGAIN_SECONDS = 1
# The readers share the interpreter with requests. So a send is answered first, and a run of sends is read in batches.
_HEAD_START_SECONDS, _REST_SECONDS = 0.003, 0.012
_POSTGRES_READER_LOCK = 0x68636F72


async def read_the_log() -> None:
    loop, waiter, duty = asyncio.get_running_loop(), Waiter(), _Duty()
    # Always the same thread, since its connection holds the lock.
    thread = ThreadPoolExecutor(1, thread_name_prefix="log-readers")
    while True:
        waiter.reset()
        for key in (EVENTS, EVERYONE):
            registry.watch(waiter, key)
        has_more = await loop.run_in_executor(thread, duty.work)
        if not has_more:
            await asyncio.sleep(_REST_SECONDS if duty.is_ours else _LOOK_AGAIN_SECONDS)
        if not has_more and duty.is_ours:
            await waiter.sleep(_LOOK_AGAIN_SECONDS)
        registry.forget(waiter)
        await asyncio.sleep(_HEAD_START_SECONDS)


class _Duty:
    """The work that only one process does. That saves effort; a second at the same time would double no notice."""

    def __init__(self) -> None:
        # Each reader, and the earliest time for its next step.
        self._readers: dict[LogReader, float] = {}

    @property
    def is_ours(self) -> bool:
        return bool(self._readers)

    def work(self) -> bool:
        """Returns whether events are left to read."""
        try:
            if not self.is_ours:
                if not _take_lock():
                    return False
                self._readers = {reader(): 0 for reader in READERS}
            head = last_event_id()
            behind = [reader for reader in self._readers if self._step(reader, head)]
            return bool(behind)
        except (DatabaseError, Refused) as error:
            _log.warning("Reading the log failed, and will be tried again: %s", type(error).__name__)
            self._readers = {}
            connection.close()
            return False

    def _step(self, reader: LogReader, head: int) -> bool:
        if time.monotonic() < self._readers[reader]:
            return False
        try:
            has_more = reader.step(head)
            reader.follow_up()
        except (DatabaseError, Refused):
            raise
        except Exception:
            _log.exception("The reader of %s failed, and will be tried again.", reader.name)
            self._readers[reader] = time.monotonic() + _LOOK_AGAIN_SECONDS
            return False
        self._readers[reader] = 0 if has_more else time.monotonic() + reader.seconds_between_steps
        return has_more


def _take_lock() -> bool:
    """SQLite has one process. PostgreSQL frees the lock when its holder's connection ends."""
    if connection.vendor == "sqlite":
        return True
    with connection.cursor() as cursor:
        # A holder that is frozen, or cut off, falls silent. Ending its connection lets another take over.
        cursor.execute("SET idle_session_timeout = '15s'")
        cursor.execute("SELECT pg_try_advisory_lock(%s)", [_POSTGRES_READER_LOCK])
        return bool(cursor.fetchone()[0])
