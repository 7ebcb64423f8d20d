"""SQLite goes on committing to a file that has been deleted or replaced, where nobody will ever read it."""

import os
from weakref import WeakKeyDictionary

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.dispatch import receiver

from messaging.lib.errors import Refused

# The database must stay the one that this process opened first. Its log is made anew once all connections have closed.
_databases: dict[str, int] = {}
_opened = WeakKeyDictionary[BaseDatabaseWrapper, dict[str, int]]()


@receiver(connection_created)
def _note_files(connection: BaseDatabaseWrapper, **_: object) -> None:
    if connection.vendor == "sqlite":
        path = str(connection.settings_dict["NAME"])
        inodes = {path: _databases.setdefault(path, _inode(path)), f"{path}-wal": _inode(f"{path}-wal")}
        _opened[connection] = {path: inode for path, inode in inodes.items() if inode}


def check_store_files(connection: BaseDatabaseWrapper) -> None:
    if any(_inode(path) != inode for path, inode in _opened.get(connection, {}).items()):
        raise Refused(
            "store_gone",
            "The store's files have been deleted or replaced while the server ran; nothing was written.",
            "Restart the server. `hcom-server restore` loads a backup.",
            503,
        )


def _inode(path: str) -> int:
    try:
        return os.stat(path).st_ino  # noqa: PTH116 - a Path would cost each write more than the call does.
    except OSError:
        return 0
