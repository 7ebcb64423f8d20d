"""Moving file contents to and from the server, in batches that keep memory small on both sides."""

from __future__ import annotations

import base64
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

from hcom_cli.client import Client

if TYPE_CHECKING:
    from hcom_cli.shared.wire.bundles import CopiesJSON, HashesJSON
    from hcom_cli.shared.wire.files import FileJSON

Item = TypeVar("Item")

_BATCH_BYTES = 4 * 1024 * 1024
_BYTES_WORTH_A_BAR = 1024 * 1024


def upload_missing(client: Client, contents: dict[str, bytes]) -> None:
    """`contents` is by SHA-256. What the server has, and would let us read, is not sent."""
    if not contents:
        return
    missing: HashesJSON = client.post("bundles/contents/missing/", {"hashes": list(contents)})
    for batch in _batches([contents[sha256] for sha256 in missing["hashes"]], len, "Uploading"):
        client.post("bundles/contents/", {"contents": [base64.b64encode(data).decode() for data in batch]})


def download_copies(client: Client, bundle_id: str, files: list[FileJSON]) -> Iterator[tuple[FileJSON, bytes]]:
    for batch in _batches(files, lambda file: file["size"] or 0, "Downloading"):
        answer: CopiesJSON = client.post(f"bundles/{bundle_id}/copies/", {"paths": [file["path"] for file in batch]})
        yield from zip(batch, map(base64.b64decode, answer["contents"]), strict=True)


def download_tree_contents(client: Client, bundle_id: str, sizes: dict[str, int]) -> dict[str, bytes]:
    """`sizes` and the result are by hash."""
    contents: dict[str, bytes] = {}
    for batch in _batches(list(sizes), sizes.__getitem__, "Downloading"):
        answer: CopiesJSON = client.post(f"bundles/{bundle_id}/tree/contents/", {"hashes": batch})
        contents |= zip(batch, map(base64.b64decode, answer["contents"]), strict=True)
    return contents


def _batches(items: Sequence[Item], size_of: Callable[[Item], int], activity: str) -> Iterator[list[Item]]:
    with _progress(sum(map(size_of, items)), activity) as advance:
        batch: list[Item] = []
        size = 0
        for number, item in enumerate(items, 1):
            batch.append(item)
            size += size_of(item)
            if size >= _BATCH_BYTES or number == len(items):
                yield batch
                advance(size)
                batch, size = [], 0


@contextmanager
def _progress(total: int, activity: str) -> Iterator[Callable[[int], object]]:
    if total < _BYTES_WORTH_A_BAR or not (sys.stderr and sys.stderr.isatty()):
        yield lambda size: None
        return
    from tqdm import tqdm  # type: ignore[import-untyped]

    with tqdm(total=total, desc=activity, unit="B", unit_scale=True, unit_divisor=1024, leave=False) as bar:
        yield bar.update
