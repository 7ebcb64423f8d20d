"""Read the chosen files and their uncommitted diffs. The server says which may be saved, before any is read."""

import codecs
import hashlib
import os
import re
import stat
from datetime import UTC, datetime
from pathlib import Path

from hcom_cli.bundles.checkout import Checkout, fingerprint
from hcom_cli.bundles.git import Repository, by_repository
from hcom_cli.bundles.selection import ChosenFile, ignored_by_git
from hcom_cli.client import JSON
from hcom_cli.errors import CliError

SNIFFED_BYTES = 8000  # as git does
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")


class Snapshots:
    def __init__(self, checkout: Checkout, files: list[ChosenFile], statuses: dict[str, str]) -> None:
        self.checkout = checkout
        self.locations = {checkout.name_of(file.location): file.location for file in files}
        ignored = ignored_by_git(self.locations.values())
        omitted = _omitted_by_git(set(self.locations.values()) - ignored)
        self.entries = [
            {
                "path": path,
                "given": file.given,
                "line_ranges": file.line_ranges,
                "ignored": file.location in ignored,
                **({"omitted": omitted[file.location]} if file.location in omitted else {}),
                "git_status": statuses.get(path, ""),
                **_metadata(file),
            }
            for path, file in zip(self.locations, files, strict=True)
        ]

    def read(self, savable: set[str]) -> dict[str, bytes]:
        """Complete each entry with its hashes, and return the contents that may leave this machine, by hash."""
        contents: dict[str, bytes] = {}
        diffs = self._diffs(savable)
        for entry in self.entries:
            path = entry["path"]
            if entry["size"] is not None and (path in savable or entry["binary"] or self.checkout.hashes_unsaved_text):
                entry |= fingerprint(self.locations[path])._asdict()
                if path in savable:
                    contents[entry["sha256"]] = self._bytes_of(entry)
            if path in diffs:
                entry["diff_sha256"] = hashlib.sha256(diffs[path]).hexdigest()
                contents[entry["diff_sha256"]] = diffs[path]
        return contents

    def _bytes_of(self, entry: JSON) -> bytes:
        data = self.locations[entry["path"]].read_bytes()
        if hashlib.sha256(data).hexdigest() != entry["sha256"]:
            raise CliError(f"{entry['path']} changed while it was being read.", hint="Run the command again.")
        return data

    def _diffs(self, savable: set[str]) -> dict[str, bytes]:
        tracked = ("modified", "added", "deleted", "conflicted")
        paths = [entry["path"] for entry in self.entries if entry["git_status"] in tracked and entry["path"] in savable]
        repository = self.checkout.repository
        return repository.uncommitted_diffs(paths) if repository else {}


def _omitted_by_git(locations: set[Path]) -> dict[Path, str]:
    """Files that git encrypts, and those that a sparse checkout lacks. Each is judged by its own repository."""
    omitted: dict[Path, str] = {}
    for root, paths in by_repository(locations).items():
        repository = Repository(root)
        missing = {path for path in paths if not os.path.lexists(root / path)}
        omitted |= {root / path: why for path, why in repository.stored_elsewhere(paths).items() if why == "encrypted"}
        omitted |= {root / path: "sparse" for path in repository.outside_sparse_checkout(missing)}
    return omitted


def _metadata(file: ChosenFile) -> JSON:
    if _UNDECODED_BYTE.search(str(file.location)):
        raise CliError(f"The name {os.fsencode(file.location)!r} is not UTF-8.", "Rename the file, or leave it out.")
    try:
        status = file.location.stat()
        if not stat.S_ISREG(status.st_mode):
            return {"size": None}
        with file.location.open("rb") as opened:
            start = opened.read(SNIFFED_BYTES)
    except (FileNotFoundError, NotADirectoryError):
        return {"size": None}
    except OSError as error:
        raise CliError(f"Cannot read {file.given}: {error.strerror}.") from None
    return {
        "size": status.st_size,
        "modified_at": datetime.fromtimestamp(status.st_mtime, UTC).isoformat(),
        "executable": bool(status.st_mode & stat.S_IXUSR),
        "binary": looks_binary(start),
    }


def looks_binary(start: bytes) -> bool:
    return b"\0" in start and not start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
