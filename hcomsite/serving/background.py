"""What a server process does between requests: hears of other processes' writes, reads the log, and tidies up."""

import asyncio
import logging
import multiprocessing
import signal
import threading
from typing import Any

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection

from hcomsite.serving.log_reader_loop import read_the_log
from hcomsite.serving.pool import DjangoPool
from messaging.lib.errors import Refused
from messaging.lib.wakeups import EVERYONE, POSTGRES_CHANNEL, PROCESS_MARK, registry
from messaging.secrets.scanner import is_compiled, load_scanner
from messaging.services.idempotency import forget_old_keys
from messaging.services.statuses import expire_statuses

_log = logging.getLogger(__name__)
_TIDY_SECONDS = 2
_WAKE_FILE_SECONDS = 0.2
_RECONNECT_SECONDS = 0.5
_COMPILE_AFTER_SECONDS = 5


async def run_background_work(pool: DjangoPool) -> None:
    _end_with_parent()
    asyncio.get_running_loop().call_later(_COMPILE_AFTER_SECONDS, _compile_secret_rules)
    hear_others = _hear_postgres() if connection.vendor == "postgresql" else _watch_wake_file()
    await asyncio.gather(_tidy(pool), hear_others, read_the_log())


def _end_with_parent() -> None:
    """A worker whose parent was killed would hold the port, and keep the next server from starting."""
    if parent := multiprocessing.parent_process():
        loop = asyncio.get_running_loop()

        def end() -> None:
            loop.remove_reader(parent.sentinel)
            signal.raise_signal(signal.SIGTERM)

        loop.add_reader(parent.sentinel, end)


def _compile_secret_rules() -> None:
    """After an install or upgrade this takes seconds, for which no hook or send should have to wait."""
    if not is_compiled():
        threading.Thread(target=load_scanner, name="scanner", daemon=True).start()


async def _tidy(pool: DjangoPool) -> None:
    while True:
        await asyncio.sleep(_TIDY_SECONDS)
        try:
            await pool.call(expire_statuses)
            await pool.call(forget_old_keys)
        except (DatabaseError, Refused) as error:
            _log.warning("Tidying up failed, and will be tried again: %s", type(error).__name__)


async def _watch_wake_file() -> None:
    """SQLite has no notifications, so a management command touches a file when it has written."""
    settings.HCOM_WAKE_FILE.touch()
    seen = _wake_file_time()
    while True:
        await asyncio.sleep(_WAKE_FILE_SECONDS)
        if (touched := _wake_file_time()) != seen:
            seen = touched
            registry.wake([EVERYONE])


def _wake_file_time() -> int:
    try:
        return int(settings.HCOM_WAKE_FILE.stat().st_mtime_ns)
    except FileNotFoundError:
        return 0


async def _hear_postgres() -> None:
    import psycopg

    parameters: dict[str, Any] = connection.get_connection_params()
    del parameters["cursor_factory"], parameters["context"]
    # Without keepalives, a connection that a network fault has cut would stay silent for hours.
    parameters |= {"autocommit": True, "keepalives_idle": 10, "keepalives_interval": 5, "keepalives_count": 3}
    while True:
        try:
            async with await psycopg.AsyncConnection.connect(**parameters) as listener:
                await listener.execute(f"LISTEN {POSTGRES_CHANNEL}")
                # Whatever was written while we were not listening has woken nobody.
                registry.wake([EVERYONE])
                async for notification in listener.notifies():
                    sender, *keys = notification.payload.split()
                    if sender != PROCESS_MARK:
                        registry.wake(keys)
        except psycopg.Error:
            await asyncio.sleep(_RECONNECT_SECONDS)
