"""From what the user names (files, folders, globs, path:10-40, --changed) to the files of a bundle."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

from hcom_cli.bundles.checkout import Checkout, real_path
from hcom_cli.bundles.git import Repository, by_repository, find_root
from hcom_cli.errors import CliError
from hcom_cli.shared.limits import BUNDLE_FILES

WITH_LINES = re.compile(r"(.+):([0-9]{1,9})(?:-([0-9]{1,9}))?", re.DOTALL)


@dataclass
class ChosenFile:
    location: Path
    given: str
    line_ranges: list[list[int]] = field(default_factory=list)


def split_file_refs(checkout: Checkout, values: Iterable[str]) -> list[str]:
    """The items of comma-separated lists. A value that names an existing file is whole, commas and all."""
    return [
        item
        for value in values
        for item in ([value] if value and _exists(checkout, value) else map(str.strip, value.split(",")))
        if item
    ]


def choose_files(checkout: Checkout, refs: Iterable[str]) -> list[ChosenFile]:
    """Each file once, with all its ranges. A ref that matches nothing stays, so that the bundle can say so."""
    chosen: dict[Path, ChosenFile] = {}
    for ref in refs:
        for file in _files_of(checkout, ref):
            earlier = chosen.setdefault(file.location, file)
            if earlier is not file:
                earlier.line_ranges += file.line_ranges
    return list(chosen.values())


def changed_files(checkout: Checkout, uncommitted: Iterable[str], committed: Iterable[str]) -> list[ChosenFile]:
    """Takes paths from the root. Committed files fill what room is left, since the working tree carries them all."""

    def plain_files(paths: Iterable[str]) -> Iterator[Path]:
        # A link, in the file's own place or in a folder's above it, may lead anywhere.
        locations = (checkout.root / path for path in paths)
        return (one for one in locations if real_path(one) == one and not (one.is_symlink() or one.is_dir()))

    files = dict.fromkeys(chain(_not_too_many(plain_files(uncommitted), "--changed"), plain_files(committed)))
    return [ChosenFile(file, checkout.name_of(file)) for file in islice(files, BUNDLE_FILES)]


def ignored_by_git(locations: Iterable[Path]) -> set[Path]:
    """Each file is judged by its own repository, which may be a submodule or lie outside the checkout."""
    files = set(locations)
    gits_own = {file for file in files if ".git" in file.parent.parts}
    groups = by_repository(files - gits_own).items()
    return gits_own | {root / path for root, paths in groups for path in Repository(root).ignored(paths)}


def _not_too_many(files: Iterable[Path], ref: str) -> list[Path]:
    """The server has the limit too. Looking at each file of a larger selection would only put off its refusal."""
    if len(found := list(islice(files, BUNDLE_FILES + 1))) > BUNDLE_FILES:
        raise CliError(f"{ref} is over a bundle's limit of {BUNDLE_FILES:,} files.", "Name fewer.")
    return found


def _exists(checkout: Checkout, given: str) -> bool:
    return os.path.lexists(checkout.locate(given))


def _files_of(checkout: Checkout, ref: str) -> list[ChosenFile]:
    location = checkout.locate(ref)
    if _exists(checkout, ref):
        found = _not_too_many(_files_in(location), ref) if location.is_dir() else []
    elif match := WITH_LINES.fullmatch(ref):
        first, last = int(match[2]), int(match[3] or match[2])
        return [ChosenFile(checkout.locate(match[1]), match[1], [[first, last]])]
    else:
        found = _not_too_many(_matches(checkout, ref), ref) if glob.has_magic(ref) else []
    return [ChosenFile(file, checkout.name_of(file)) for file in sorted(found)] or [ChosenFile(location, ref)]


def _files_in(folder: Path) -> Iterator[Path]:
    """Links are passed over: one that nobody named must not pull in a file from elsewhere."""
    root = find_root(folder)
    listed = Repository(root).files_under(str(folder)) if root else []
    walked = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    for location in (root / path for path in listed) if root and listed else walked:
        if location.is_symlink() or real_path(location) != location or ".git" in location.relative_to(folder).parts:
            continue
        if location.is_file():
            yield location
        elif location != folder and location.is_dir():  # a submodule
            yield from _files_in(location)


def _matches(checkout: Checkout, pattern: str) -> Iterator[Path]:
    """What git ignores is left out, so that `**/*.js` means the project and not node_modules, unless that is all."""
    names = glob.iglob(os.path.expanduser(pattern), root_dir=checkout.directory, recursive=True)  # noqa: PTH111, PTH207
    fixed_part = checkout.locate(re.split(r"[^/]*[*?[]", pattern)[0])
    seen: set[Path] = set()
    has_others = False
    # In growing batches: the caller stops at its limit, and each batch costs a run of git.
    while batch := list(islice(names, 2 * BUNDLE_FILES + len(seen))):
        locations = {real_path(checkout.directory / name) for name in batch} - seen
        files = {file for file in locations if file.is_file() and file.is_relative_to(fixed_part)}
        seen |= files
        others = files - ignored_by_git(files)
        has_others |= bool(others)
        yield from others
    if not has_others:
        yield from seen
