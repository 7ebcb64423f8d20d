"""Lets a hook ask the watcher whether there is mail, which costs far less than importing an HTTP library.

The watcher asks the server each time, so the answer is as fresh as the hook's own would be.
"""

from __future__ import annotations

import json
import socket
from contextlib import suppress

from hcom_cli.errors import CliError
from hcom_cli.sessions import bus
from hcom_cli.sessions.receipts import shown_to, unread_except
from hcom_cli.sessions.record import SessionRecord, load
from hcom_cli.shared import state

NO_MAIL = b"0"


def may_have_mail(record: SessionRecord, reader: str) -> bool:
    """True also if the watcher cannot say, so that the hook looks for itself."""
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(bus.ANSWER_SECONDS)
            connection.connect(state.path_of(_socket_of(record.watcher)))
            connection.sendall(json.dumps([reader, shown_to(record, reader)]).encode() + b"\n")
            return connection.recv(1) != NO_MAIL
    except OSError:
        return True


def answer_hooks(name: str, watcher: int) -> None:
    close(watcher)
    # A socket's path can be too long, and some file systems hold no sockets. Hooks are then slower, and nothing worse.
    with suppress(OSError), socket.socket(socket.AF_UNIX) as listener:
        listener.bind(state.path_of(_socket_of(watcher)))
        listener.listen()
        while True:
            with listener.accept()[0] as connection, suppress(CliError, OSError, ValueError):
                _answer(name, connection)


def close(watcher: int) -> None:
    state.remove(_socket_of(watcher))


def _answer(name: str, connection: socket.socket) -> None:
    connection.settimeout(bus.ANSWER_SECONDS)
    with connection.makefile("rb") as question:
        reader, shown = json.loads(question.readline())
    if (record := load(name)) and not any(unread_except(bus.client(record, reader), shown)):
        connection.sendall(NO_MAIL)


def _socket_of(watcher: int) -> str:
    return f"watchers/{watcher}"
