"""The backup file: JSON lines in gzip, the last of which is a checksum. docs/operations.md describes it."""

import base64
import gzip
import hashlib
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import orjson

from hcom_cli.shared.atomic import atomic_write
from messaging.lib.errors import Refused

FORMAT, VERSION = "hcom-backup", 1
_OPENING = orjson.dumps({"format": FORMAT}).removesuffix(b"}")
_NOT_GZIP = (gzip.BadGzipFile, EOFError, zlib.error)


def _line(value: Any) -> bytes:
    return orjson.dumps(value, lambda data: base64.b64encode(data).decode(), orjson.OPT_APPEND_NEWLINE)


def _is_backup(path: Path) -> bool:
    try:
        with gzip.open(path) as file:
            return file.read(len(_OPENING)) == _OPENING
    except _NOT_GZIP:
        return False


def write(path: Path, header: dict[str, Any], records: Iterable[Any]) -> None:
    """The file appears whole and on disk, or not at all."""
    if path.exists() and not (path.is_file() and (not path.stat().st_size or _is_backup(path))):
        raise Refused("not_a_backup", f"{path} exists and is not a backup, so it was left alone.", "Name a new file.")
    if not path.parent.is_dir():
        raise Refused("no_folder", f"There is no folder {path.parent}.")
    with atomic_write(path, sync_folder=True) as raw, gzip.GzipFile("", "wb", compresslevel=4, fileobj=raw) as file:
        file.write(first := _line({"format": FORMAT, "version": VERSION, **header}))
        checksum = hashlib.sha256(first)
        for line in map(_line, records):
            file.write(line)
            checksum.update(line)
        file.write(_line({"sha256": checksum.hexdigest()}))


def verify(path: Path) -> dict[str, Any]:
    """Reads the whole file, and returns its header."""
    if not _is_backup(path):
        raise Refused("not_a_backup", f"{path} is not a backup: a gzip file that `hcom-server backup` wrote.")
    damaged = Refused("damaged_backup", f"{path} is damaged or incomplete. Nothing was restored.")
    try:
        with gzip.open(path) as file:
            header, checksum = orjson.loads(last := file.readline()), hashlib.sha256()
            if header.get("version") != VERSION:
                raise from_newer_release()
            for line in file:
                checksum.update(last)
                last = line
    except (*_NOT_GZIP, orjson.JSONDecodeError):
        raise damaged from None
    if last != _line({"sha256": checksum.hexdigest()}):
        raise damaged
    return dict(header)


def from_newer_release() -> Refused:
    return Refused("newer_backup", "The backup is from a newer release.", "Upgrade hcom-server first.")


def records(path: Path) -> Iterator[Any]:
    """What lies between the header and the checksum of a verified file."""
    with gzip.open(path) as file:
        file.readline()
        last = file.readline()
        for line in file:
            yield orjson.loads(last)
            last = line
