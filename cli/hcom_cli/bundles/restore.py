"""Write a bundle's saved copies into a folder, and nowhere else."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from hcom_cli.bundles.checkout import confined, fingerprint, real_path
from hcom_cli.bundles.masks import MASK, places_of, unmask
from hcom_cli.errors import CliError
from hcom_cli.shared.atomic import atomic_write

if TYPE_CHECKING:
    from hcom_cli.shared.wire.files import FileJSON


@dataclass
class Restoration:
    """What becomes of each path. Made whole before the first write, so that a refusal leaves the folder untouched."""

    written: list[str] = field(default_factory=list)
    already_there: list[str] = field(default_factory=list)
    masked: list[str] = field(default_factory=list)
    # As path:lines, where the overwritten file's own value stays, and the author's may differ.
    kept_values: list[str] = field(default_factory=list)
    not_saved: dict[str, str] = field(default_factory=dict)
    outside: list[str] = field(default_factory=list)


def plan_restoration(files: list[FileJSON], folder: Path, *, force: bool) -> tuple[Restoration, dict[str, Path]]:
    plan, root = Restoration(), real_path(folder)
    targets: dict[str, Path] = {}
    for file in files:
        path, location = file["path"], confined(root, file["path"])
        if not file["saved"]:
            plan.not_saved[path] = "its author deleted it" if _was_deleted(file) else file["note"]
        elif not location:
            plan.outside.append(path)
        # The original counts as the same file: its real secrets must not be replaced by masks.
        elif location.is_file() and fingerprint(location).sha256 in (file["sha256"], file["saved_sha256"]):
            plan.already_there.append(path)
        else:
            targets[path] = location
            plan.written.append(path)
    _check_targets(targets, force=force)
    return plan, targets


def write_copies(copies: Iterable[tuple[FileJSON, bytes]], targets: dict[str, Path], done: Restoration) -> None:
    for file, data in copies:
        path, target = file["path"], targets[file["path"]]
        if file["masked"]:
            data, doubtful = unmask(data, file["sha256"], target.read_bytes() if target.is_file() else b"")
            if any(map(MASK.search, doubtful)):
                done.masked.append(path)
            if kept := places_of(path, data, frozenset(line for line in doubtful if not MASK.search(line))):
                done.kept_values.append(kept)
        target.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(target, mode=0o777 if file["executable"] else 0o666) as draft:
            draft.write(data)


def _was_deleted(file: FileJSON) -> bool:
    return file["size"] is None and file["git_status"] == "deleted"


def _check_targets(targets: dict[str, Path], *, force: bool) -> None:
    locations = set(targets.values())
    for path, location in targets.items():
        blocked = (parent for parent in location.parents if parent in locations or parent.is_file())
        if obstacle := location if location.is_dir() else next(blocked, None):
            raise CliError(f"Nothing was restored: {obstacle} is in the way of {path}.")
    if not force and (taken := [path for path, location in targets.items() if os.path.lexists(location)]):
        raise CliError(
            f"Nothing was restored: a different file is already at {', '.join(taken)}.",
            hint="Choose another folder, or add --force to overwrite.",
        )
