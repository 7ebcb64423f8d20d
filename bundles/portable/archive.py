"""Opening an export that nobody vouches for. Its members are read by name into memory; none is ever extracted."""

import io
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import orjson

from bundles import limits
from bundles.portable.records import OBJECTS
from bundles.services.contents import hash_of
from messaging.lib.errors import Refused

# Enough for the members of the largest chain.
_LARGEST_DIRECTORY = 32 * limits.MIB
# Once parsed, the three bytes of `{},` take seventy.
_MOST_BRACKETS = 4_000_000
_ZIP_FAULTS = (BadZipFile, zlib.error, struct.error, EOFError, ValueError, OverflowError, RuntimeError)


def damaged(why: str) -> Refused:
    return Refused("bad_export", f"The file is damaged, or is not a bundle export: {why}", "Nothing was imported.")


class _GuardedBytes(io.BytesIO):
    """ZipFile reads the whole directory at once, and makes an object ten times as large of each entry."""

    is_opening = True

    def read(self, size: int | None = -1) -> bytes:
        if self.is_opening and (size or 0) > _LARGEST_DIRECTORY:
            raise damaged("it lists too many members.")
        return super().read(size)


@contextmanager
def _unzipping() -> Iterator[None]:
    try:
        yield
    except _ZIP_FAULTS as error:
        raise damaged(f"{str(error)[:200] or 'it is cut short'}.") from None


class Archive:
    def __init__(self, data: bytes) -> None:
        limits.check_chain(size=len(data), items=0)
        source = _GuardedBytes(data)
        with _unzipping():
            self._zip = ZipFile(source)
        source.is_opening = False
        members = self._zip.infolist()
        limits.check_chain(size=sum(member.file_size for member in members), items=0)
        # The other methods inflate without regard to the size that a member declares.
        if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
            raise damaged("it is compressed with a method other than deflate.")

    def read(self, name: str, largest: int = limits.CHAIN_BYTES) -> bytes:
        try:
            member = self._zip.getinfo(name)
        except KeyError:
            raise damaged(f"it lacks {name}.") from None
        if member.file_size > largest:
            raise damaged(f"{name} is over the limit of {largest // limits.MIB} MiB.")
        with _unzipping(), self._zip.open(member) as file:
            return file.read(member.file_size + 1)

    def read_object(self, sha256: str, largest: int = limits.CHAIN_BYTES) -> bytes:
        data = self.read(OBJECTS + sha256, largest)
        if hash_of(data) != sha256:
            raise damaged(f"{OBJECTS}{sha256} does not match its hash.")
        return data


def parse_json(data: bytes, name: str) -> Any:
    if data.count(b"{") + data.count(b"[") > _MOST_BRACKETS:
        raise damaged(f"{name} has more parts than any bundle.")
    try:
        return orjson.loads(data)
    except orjson.JSONDecodeError as error:
        raise damaged(f"{name} is not JSON: {error}.") from None
