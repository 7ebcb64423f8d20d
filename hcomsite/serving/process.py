"""Which process serves this state folder."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from django.db import connection

from hcom_cli.shared import state
from messaging.lib.errors import Refused


class Server(NamedTuple):
    pid: int
    url: str
    database: str


def running_server() -> Server | None:
    """The lock decides, not the record: the system frees it however the server ends."""
    with state.locked(state.SERVER_LOCK, wait=False) as is_free:
        return None if is_free else _recorded()


def _recorded() -> Server:
    record = state.read_json(state.SERVER_PROCESS)
    return Server(record.get("pid", 0), record.get("url", ""), record.get("database", ""))


def record_server(url: str) -> None:
    facts = {"pid": os.getpid(), "url": url, "database": connection.vendor}
    state.write_json(state.SERVER_PROCESS, {**facts, "kept_alive": state.KEEP_ALIVE_VARIABLE in os.environ})


def stop_keeping_alive() -> None:
    if (record := state.read_json(state.SERVER_PROCESS)).get("kept_alive"):
        state.write_json(state.SERVER_PROCESS, {**record, "kept_alive": False})


@contextmanager
def server_lock() -> Iterator[None]:
    """Refuses if this folder has a server already."""
    with state.locked(state.SERVER_LOCK, wait=False) as is_ours:
        if not is_ours:
            other = _recorded()
            raise Refused(
                "already_serving",
                f"A server already uses {state.state_dir()}: process {other.pid}, at {other.url or 'no address yet'}.",
                "End it with `hcom-server stop`, or set HCOM_DIR to another folder.",
            )
        # Recorded at once, or `stop` would signal whichever process now has the last server's id.
        record_server("")
        yield
