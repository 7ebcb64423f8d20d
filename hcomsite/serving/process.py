"""Which process serves this state folder."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from django.db import connection

from hcom_cli.shared import state
from messaging.lib.errors import Refused

_LOCK = "server"
_RECORD = "server.json"


class Server(NamedTuple):
    pid: int
    url: str
    database: str


def running_server() -> Server | None:
    """The lock decides, not the record: the system frees it however the server ends."""
    with state.locked(_LOCK, wait=False) as is_free:
        return None if is_free else _recorded()


def _recorded() -> Server:
    record = state.read_json(_RECORD)
    return Server(record.get("pid", 0), record.get("url", ""), record.get("database", ""))


def record_server(url: str) -> None:
    state.write_json(_RECORD, {"pid": os.getpid(), "url": url, "database": connection.vendor})


@contextmanager
def server_lock() -> Iterator[None]:
    """Refuses if this folder has a server already."""
    with state.locked(_LOCK, wait=False) as is_ours:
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
