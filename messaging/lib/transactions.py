import logging
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.db import OperationalError, transaction
from django.db.backends.base.base import BaseDatabaseWrapper

from messaging.lib.errors import Refused
from messaging.lib.store_files import check_store_files

_log = logging.getLogger(__name__)
_LONGEST_QUEUE_SECONDS = 20
_POSTGRES_WRITE_LOCK = 0x68636F6D
_LOCK_TIMED_OUT = "55P03"
# PostgreSQL's own timeout for idle transactions would miss a client that froze amid a batch or a long answer.
_END_FROZEN_WRITER = """
    SELECT pg_terminate_backend(pid) FROM pg_locks JOIN pg_stat_activity USING (pid)
    WHERE locktype = 'advisory' AND classid = 0 AND objid = %s AND granted AND datname = current_database()
        AND wait_event_type = 'Client' AND state_change < now() - interval '15 seconds'
"""

# SQLite makes a blocked writer sleep and try again, which is slow and unfair. Writers queue here instead.
_writer_queue = threading.Lock()


class _Thread(threading.local):
    is_writing = False


_thread = _Thread()


@contextmanager
def turn_to_write() -> Iterator[None]:
    """Makes this process's other writers queue. Without `writing`, for work that cannot be in a transaction."""
    if not _writer_queue.acquire(timeout=_LONGEST_QUEUE_SECONDS):
        raise Refused("store_busy", "The store is busy; nothing was written.", "Try again.", 503)
    try:
        yield
    finally:
        _writer_queue.release()


@contextmanager
def _ending_frozen_writer(connection: BaseDatabaseWrapper) -> Iterator[None]:
    """A process that froze in mid-write would keep the lock for ever. Its write is undone, so that a retry gets in."""
    try:
        yield
    except OperationalError as error:
        if getattr(error.__cause__, "sqlstate", None) == _LOCK_TIMED_OUT:
            with connection.cursor() as cursor:
                cursor.execute(_END_FROZEN_WRITER, [_POSTGRES_WRITE_LOCK])
                if cursor.fetchall():
                    _log.warning("Another process froze while it held the write lock. Its write was undone.")
        raise


@contextmanager
def writing() -> Iterator[None]:
    """A transaction that is the only writer of the store. Inside another, it is part of that one.

    So what it has checked stays true until it commits, and event ids become visible in order.
    """
    if _thread.is_writing:
        yield
        return
    connection = transaction.get_connection()
    with ExitStack() as stack:
        # An outer transaction (the admin's) may hold the lock that the head of the queue is waiting for.
        if not connection.in_atomic_block:
            stack.enter_context(turn_to_write())
        if connection.vendor == "postgresql":
            stack.enter_context(_ending_frozen_writer(connection))
        stack.enter_context(transaction.atomic())
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_POSTGRES_WRITE_LOCK])
        _thread.is_writing = True
        try:
            yield
            check_store_files(connection)
        finally:
            _thread.is_writing = False
