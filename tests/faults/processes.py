import os
import signal
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import pytest


def needs(is_there, what):
    if not is_there:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"This test needs {what}.")


def children_of(process):
    children = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            if int(stat.read_text().rpartition(")")[2].split()[1]) == process.pid:
                children.append(int(stat.parent.name))
    return children


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def kill_with_workers(server):
    """Returns the workers' process ids."""
    workers = children_of(server.process)
    for pid in [server.process.pid, *workers]:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
    server.process.wait()
    return workers


def store_of(server):
    """A connection to the server's database that goes around the server. Each statement commits by itself."""
    if url := server.env.get("HCOM_DATABASE_URL"):
        import psycopg

        return closing(psycopg.connect(url, autocommit=True))
    return closing(sqlite3.connect(server.state / "store.sqlite3", isolation_level=None, timeout=30))
