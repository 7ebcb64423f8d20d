import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.db import transaction

from messaging.lib.errors import Refused
from messaging.lib.store_files import check_store_files

_LONGEST_QUEUE_SECONDS = 20
_POSTGRES_WRITE_LOCK = 0x68636F6D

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
