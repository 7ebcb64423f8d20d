"""The folder that a bundle's paths start from: the git root, or else the working directory."""

import hashlib
import os
import platform
from collections.abc import Iterable
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from hcom_cli.bundles.git import Repository, find_root
from hcom_cli.errors import CliError

CHUNK_BYTES = 1024 * 1024


class Checkout:
    # Whether a text file that may not be saved still gets a hash, by which a reader sees that it has changed.
    hashes_unsaved_text = True

    def __init__(self, directory: Path | None = None) -> None:
        self.directory = real_path(directory or Path.cwd())
        git_root = find_root(self.directory)
        self.repository = Repository(git_root) if git_root else None
        self.root = git_root or self.directory

    def locate(self, given: str) -> Path:
        """Where a path that the user typed leads."""
        return real_path(self.directory / os.path.expanduser(given))  # noqa: PTH111 (Path's raises on an unknown user)

    def name_of(self, location: Path) -> str:
        """A file's path in a bundle: from the root, or absolute if it lies outside."""
        return (location.relative_to(self.root) if location.is_relative_to(self.root) else location).as_posix()

    def check_readable(self, locations: Iterable[Path]) -> None:
        """Called before any file goes into a bundle. The user's own commands may read whatever the user can."""

    def describe(self) -> dict[str, Any]:
        place = {"host": platform.node(), "folder": str(self.root)}
        if not self.repository:
            return place
        history = self.repository.history()
        return place | {
            "commit": history[0] if history else "",
            "branch": self.repository.branch(),
            "ancestors": history[1:],
            "remotes": self.repository.remotes(),
        }


def real_path(path: Path) -> Path:
    """Like Path.resolve, which raises on a loop of links."""
    try:
        return Path(os.path.realpath(path))
    except UnicodeEncodeError:
        raise CliError(f"This locale cannot spell the path {path}.", "Set LANG=C.UTF-8.") from None
    except ValueError:
        raise CliError(f"The path {str(path)!r} holds a NUL character.") from None


def confined(root: Path, path: str) -> Path | None:
    """Where a path from a bundle leads under the root; None if it leads outside, or into git's own files."""
    if PurePath(path).anchor or ".." in PurePath(path).parts:
        return None
    location = real_path(root / path)
    if root not in location.parents or ".git" in (part.lower() for part in location.relative_to(root).parts):
        return None
    return location


class Fingerprint(NamedTuple):
    size: int
    lines: int
    sha256: str
    lf_sha256: str


def fingerprint(location: Path) -> Fingerprint:
    """Read in chunks, as a file that goes in as metadata only can be of any size."""
    exact, with_lf = hashlib.sha256(), hashlib.sha256()
    size = lines = 0
    ends_in_newline = True
    with location.open("rb") as file:
        while chunk := file.read(CHUNK_BYTES):
            if chunk.endswith(b"\r"):
                chunk += file.read(1)
            exact.update(chunk)
            with_lf.update(chunk.replace(b"\r\n", b"\n"))
            size, lines = size + len(chunk), lines + chunk.count(b"\n")
            ends_in_newline = chunk.endswith((b"\n", b"\n\0"))
    return Fingerprint(size, lines if ends_in_newline else lines + 1, exact.hexdigest(), with_lf.hexdigest())
