"""The state folder, which the client shares with a server on the same machine. Names are relative to it."""

# pathlib and typing are left out, since importing either would add a tenth or more to the time of an idle hook.
# ruff: noqa: PTH100, PTH103, PTH107, PTH110, PTH111, PTH118, PTH120, PTH123

import fcntl
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager

from hcom_cli.shared.atomic import atomic_write

# mypy takes this name as true.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Written by `hcom-server serve`, and by `hcom connect`. Each holds a url and a token.
LOCAL_SERVER = "local-server.json"
TEAM_SERVER = "team-server.json"
# The serving process holds this lock, and describes itself in this file.
SERVER_LOCK, SERVER_PROCESS = "server", "server.json"
# Set for a server that a launcher starts. Until it is stopped, live agents start it again if it dies.
KEEP_ALIVE_VARIABLE = "HCOM_KEEP_ALIVE"


def state_dir() -> str:
    if given := os.environ.get("HCOM_DIR", "").strip():
        return os.path.abspath(os.path.expanduser(given))
    import platformdirs

    return platformdirs.user_data_dir("hcom-server", appauthor=False)


def path_of(name: str) -> str:
    """The file's path, with its folder made."""
    path = os.path.join(state_dir(), name)
    os.makedirs(state_dir(), mode=0o700, exist_ok=True)
    os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
    return path


def file_name(text: str) -> str:
    """A file name that stands for any text, and cannot leave its folder."""
    return "".join(c if c.isascii() and (c.isalnum() or c in "-_") else f"%{ord(c):x}." for c in text)[:200]


def read_json(name: str) -> "dict[str, Any]":
    """An absent file is an empty one."""
    path = os.path.join(state_dir(), name)
    try:
        with open(path, "rb") as file:
            return dict(json.load(file))
    except FileNotFoundError:
        return {}
    except (ValueError, TypeError):
        raise OSError(f"{path} is damaged. Delete it.") from None


def write_json(name: str, value: "dict[str, Any]") -> None:
    write_private(name, json.dumps(value).encode())


def write_private(name: str, data: bytes) -> None:
    with atomic_write(path_of(name)) as file:
        file.write(data)


def remove(name: str) -> None:
    path = os.path.join(state_dir(), name)
    if os.path.exists(path):
        os.remove(path)


@contextmanager
def locked(name: str, *, wait: bool = True) -> Iterator[bool]:
    """Holds a lock that the system frees if we die. Without `wait`, yields whether the lock was free."""
    descriptor = os.open(path_of(f"locks/{file_name(name)}"), os.O_RDWR | os.O_CREAT, 0o600)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            is_ours = True
        except BlockingIOError:
            is_ours = False
        yield is_ours
    finally:
        os.close(descriptor)
