import os
import signal
import socket
import sqlite3
from argparse import ArgumentParser
from typing import Any

import uvicorn
from django.conf import settings
from django.core.management.base import BaseCommand
from django.db import connection
from uvicorn.supervisors import Multiprocess

from hcom_cli.shared import state
from hcomsite.ops import first_start
from hcomsite.serving.connections import Connection, raise_file_limit
from hcomsite.serving.process import record_server, server_lock
from messaging.lib.errors import Refused

DEFAULT_PORT = 8642
_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class Command(BaseCommand):
    help = "Migrate the store and serve it."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="The address to listen on (127.0.0.1).")
        parser.add_argument("--port", type=int, default=DEFAULT_PORT, help=f"{DEFAULT_PORT}; 0 takes any free port.")
        parser.add_argument("--workers", type=int, default=1, help="Processes to run; more than 1 needs PostgreSQL.")

    def handle(self, *args: Any, host: str, port: int, workers: int, **options: Any) -> None:
        if workers < 1 or (workers > 1 and connection.vendor == "sqlite"):
            raise Refused("bad_workers", "--workers must be 1 on SQLite, and 1 or more on PostgreSQL.")
        _check_sqlite_version()
        raise_file_limit()
        with server_lock(), _bind(host, port) as listener:
            url = _local_url(host, listener.getsockname()[1])
            record_server(url)
            first_start.migrate()
            first_start.owner_account()
            first_start.record_local_access(url)
            link = first_start.login_link(settings.HCOM_PUBLIC_URL or url)
            connection.close()
            _allow_host(host)
            config = _uvicorn_config(workers)
            listener.listen(config.backlog)
            self.stdout.write(f"hcom-server is at {url}, with its state in {state.state_dir()}")
            self.stdout.write(f"Log in once, within 15 minutes: {link}")
            self.stdout.flush()
            _run(config, listener)


def _check_sqlite_version() -> None:
    """Django takes older ones, but a send needs `RETURNING`."""
    if connection.vendor == "sqlite" and sqlite3.sqlite_version_info < (3, 35):
        raise Refused(
            "old_sqlite",
            f"The server needs SQLite 3.35 or later, and this Python has {sqlite3.sqlite_version}.",
            "Use a Python with a newer one, such as uv's, or set HCOM_DATABASE_URL to use PostgreSQL.",
        )


def _bind(host: str, port: int) -> socket.socket:
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, proto=socket.IPPROTO_TCP)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
    except (OSError, OverflowError) as error:
        listener.close()
        raise Refused("cannot_listen", f"Cannot listen on {host}:{port}: {error}.", "Try another --port.") from None
    return listener


def _local_url(host: str, port: int) -> str:
    host = _EVERY_ADDRESS.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _allow_host(host: str) -> None:
    """A server on every address cannot know the names that it is called by."""
    name = "*" if host in _EVERY_ADDRESS else f"[{host}]" if ":" in host else host
    settings.ALLOWED_HOSTS.append(name)
    os.environ["HCOM_ALLOWED_HOSTS"] = ",".join(settings.ALLOWED_HOSTS)


def _uvicorn_config(workers: int) -> uvicorn.Config:
    return uvicorn.Config(
        "hcomsite.asgi:application",
        workers=workers,
        lifespan="on",
        http=Connection,
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=3,
        # On a busy machine a sound worker can miss the usual 5 seconds, and would be killed.
        timeout_worker_healthcheck=30,
    )


def _run(config: uvicorn.Config, listener: socket.socket) -> None:
    server = uvicorn.Server(config)
    # uvicorn raises the signal again once it has shut down. A stop that was asked for is a success.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        if config.workers > 1:
            Multiprocess(config, sockets=[listener]).run()
        else:
            server.run([listener])
    except KeyboardInterrupt:
        pass
