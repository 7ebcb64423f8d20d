"""How the reader's checkout differs from the one that a bundle was made in. The reader's files stay on this machine."""

from __future__ import annotations

import platform
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from hcom_cli.bundles.checkout import Checkout, confined, fingerprint
from hcom_cli.bundles.linediff import count_lines, diff_texts
from hcom_cli.bundles.masks import masked_like
from hcom_cli.client import JSON
from hcom_cli.errors import CliError
from hcom_cli.shared.text.decoding import decode_text

if TYPE_CHECKING:
    from hcom_cli.shared.wire.bundles import FilesJSON
    from hcom_cli.shared.wire.files import FileJSON

FetchCopies = Callable[[str, list["FileJSON"]], Iterable[tuple["FileJSON", bytes]]]

NEW_COMMITS_SHOWN = 5
LARGEST_DIFFED_BYTES = 8 * 1024 * 1024


class Comparison:
    """Compares bundles with one checkout. A bundle here is an item of `GET bundles/{id}/files/`."""

    def __init__(self, checkout: Checkout, fetch_copies: FetchCopies) -> None:
        self.checkout = checkout
        self.fetch_copies = fetch_copies
        self._positions: dict[str, JSON | None] = {}

    def drift(self, bundle: FilesJSON) -> JSON:
        """The commits between the two checkouts, and a state for each file."""
        if (position := self._find(bundle["checkout"])) is None:
            return {"comparable": False}
        root = self.checkout.root
        files: dict[str, JSON] = {path: {"state": state} for path, state in self._states(bundle["files"]).items()}
        changed = [file for file in bundle["files"] if files[file["path"]]["state"] == "changed"]
        for file, hunks in self._hunks(bundle["bundle_id"], root, changed):
            # Without hunks, only a secret differs, or line endings that the hashes cannot see through (UTF-16).
            if hunks or file["masked"]:
                files[file["path"]] |= count_lines(hunks)
            else:
                files[file["path"]] = {"state": "unchanged"}
        return {"comparable": True, **position, "files": files}

    def changes(self, bundle: FilesJSON) -> list[JSON] | None:
        """Each file that differs, with hunks from its saved copy to the working tree; None in another project."""
        if self._find(bundle["checkout"]) is None:
            return None
        root = self.checkout.root
        states = self._states(bundle["files"])
        differing = [file for file in bundle["files"] if states[file["path"]] in ("changed", "not_found")]
        hunks = {file["path"]: text for file, text in self._hunks(bundle["bundle_id"], root, differing)}
        return [
            {"path": path, "state": states[path], "hunks": hunks.get(path)}
            for file in bundle["files"]
            if states[path := file["path"]] not in ("unchanged", "absent") and (hunks.get(path) != "" or file["masked"])
        ]

    def _states(self, files: list[FileJSON]) -> dict[str, str]:
        states = {file["path"]: _state(self.checkout.root, file) for file in files}
        if repository := self.checkout.repository:
            missing = {path for path, state in states.items() if state == "not_found"}
            states |= dict.fromkeys(repository.outside_sparse_checkout(missing), "sparse")
        return states

    def _find(self, origin: JSON) -> JSON | None:
        """Where the reader's HEAD stands from the bundle's commit; None if this is another project."""
        if not origin.get("commit"):
            is_here = (origin.get("host"), origin.get("folder")) == (platform.node(), str(self.checkout.root))
            return {} if is_here else None
        if origin["commit"] not in self._positions:
            self._positions[origin["commit"]] = self._position(origin)
        return self._positions[origin["commit"]]

    def _position(self, origin: JSON) -> JSON | None:
        if not (repository := self.checkout.repository):
            return None
        history = [origin["commit"], *origin.get("ancestors", [])]
        known = repository.known_commits(history) if self._has_commits else set()
        missing = next((number for number, commit in enumerate(history) if commit in known), None)
        if missing is None:
            return {"has_commit": False} if set(origin.get("remotes", [])) & set(repository.remotes()) else None
        ahead, behind = repository.distance_from(history[missing])
        commits = repository.commits_since(history[missing], NEW_COMMITS_SHOWN) if ahead else []
        new_commits = [commit[:100] for commit in commits]
        return {"has_commit": not missing, "ahead": ahead, "behind": behind + missing, "new_commits": new_commits}

    @cached_property
    def _has_commits(self) -> bool:
        return bool(self.checkout.repository and self.checkout.repository.head())

    def _hunks(self, bundle_id: str, root: Path, files: list[FileJSON]) -> Iterator[tuple[FileJSON, str]]:
        """Only for files that have a saved copy, and that are text here too or are gone."""
        pairs = {}
        for file, data in self.fetch_copies(bundle_id, [file for file in files if file["saved"]]):
            saved, current = decode_text(data), _current_text(confined(root, file["path"]))
            if current is not None:
                pairs[file["path"]] = (saved, masked_like(saved, current) if file["masked"] else current)
        hunks = diff_texts(pairs)
        return ((file, hunks[file["path"]]) for file in files if file["path"] in hunks)


def _state(root: Path, file: FileJSON) -> str:
    if not (location := confined(root, file["path"])):
        return "outside"
    try:
        if not location.is_file():
            return "absent" if file["size"] is None else "not_found"
        if file["size"] is None:
            return "unknown" if file["omitted"] == "sparse" else "new"
        if not file["sha256"]:
            return "unknown"
        here = fingerprint(location)
    except OSError:
        return "unreadable"
    same_text = file["omitted"] != "binary" and here.lf_sha256 == file["lf_sha256"]
    return "unchanged" if same_text or here.sha256 == file["sha256"] else "changed"


def _current_text(location: Path | None) -> str | None:
    if not (location and location.is_file()):
        return ""
    try:
        return decode_text(location.read_bytes()) if location.stat().st_size <= LARGEST_DIFFED_BYTES else None
    except CliError:
        return None
