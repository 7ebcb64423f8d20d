"""Git's low-level commands, which read and write objects without touching the checkout."""

from __future__ import annotations

import os
import stat
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from hcom_cli.bundles.checkout import real_path
from hcom_cli.bundles.git import nul_separated, run_git

SUBMODULE = "160000"


class Entry(NamedTuple):
    """What a tree or the index has at a path."""

    mode: str
    id: str


class Difference(NamedTuple):
    path: str
    old: Entry | None
    new: Entry | None


def entry_of(mode: str, id: str) -> Entry | None:
    return Entry(mode, id) if mode.strip("0") else None


class Git:
    """Git in one checkout, with hooks off, and with `settings` over the user's own."""

    def __init__(
        self, root: Path, settings: Mapping[str, str] | None = None, variables: Mapping[str, str] | None = None
    ) -> None:
        self.root = root
        self.settings = {"core.hooksPath": os.devnull, **(settings or {})}
        self.variables = {"GIT_NO_REPLACE_OBJECTS": "1", **(variables or {})}

    def run(self, *arguments: str, feed: bytes = b"", success: Collection[int] = (0,)) -> bytes:
        settings = (word for key, value in self.settings.items() for word in ("-c", f"{key}={value}"))
        return run_git(self.root, *settings, *arguments, feed=feed, success=success, variables=self.variables)

    def text(self, *arguments: str, feed: bytes = b"", success: Collection[int] = (0,)) -> str:
        return os.fsdecode(self.run(*arguments, feed=feed, success=success)).removesuffix("\n")

    def fields(self, *arguments: str, feed: bytes = b"", success: Collection[int] = (0,)) -> list[str]:
        """The output of a command that was given -z."""
        return [os.fsdecode(field) for field in self.run(*arguments, feed=feed, success=success).split(b"\0") if field]

    def commit_named(self, name: str) -> str:
        """Empty if there is none."""
        return self.text("rev-parse", "--quiet", "--verify", "--end-of-options", f"{name}^{{commit}}", success=(0, 1))

    def merge_base(self, one: str, other: str) -> str:
        return self.text("merge-base", one, other, success=(0, 1))

    @cached_property
    def own_folder(self) -> Path:
        """Where git keeps this checkout's HEAD and index."""
        return real_path(self.root / self.text("rev-parse", "--git-dir"))

    @cached_property
    def common_folder(self) -> Path:
        """Where git keeps what all worktrees share."""
        return real_path(self.root / self.text("rev-parse", "--git-common-dir"))

    def unfinished_operation(self) -> str:
        marks = {"MERGE_HEAD": "merge", "rebase-merge": "rebase", "rebase-apply": "rebase"}
        marks |= {"CHERRY_PICK_HEAD": "cherry-pick", "REVERT_HEAD": "revert"}
        return next((operation for mark, operation in marks.items() if (self.own_folder / mark).exists()), "")

    @cached_property
    def empty_tree(self) -> str:
        return self.text("hash-object", "-t", "tree", "--stdin")

    def sizes(self, ids: Collection[str]) -> dict[str, int]:
        """Of those that the clone has."""
        lines = self.text("cat-file", "--batch-check", feed="\n".join(ids).encode()).splitlines()
        return {words[0]: int(words[2]) for words in map(str.split, lines) if len(words) == 3}

    def objects(self, ids: Collection[str]) -> dict[str, bytes]:
        output, found, place = self.run("cat-file", "--batch", feed="\n".join(ids).encode()), {}, 0
        while place < len(output):
            start = output.index(b"\n", place) + 1
            id, _, *size = output[place:start].decode().split()
            place = start
            if size:
                found[id] = output[start : start + int(size[0])]
                place += int(size[0]) + 1
        return found

    def blob(self, name: str) -> bytes:
        """Empty if the name, such as COMMIT:PATH, is not a file's."""
        return self.run("cat-file", "blob", name, success=(0, 128))

    def differences(self, command: str, *arguments: str, feed: bytes = b"") -> dict[str, list[Difference]]:
        """Runs diff-tree or diff-index. The key is the commit that git names before them, or else empty."""
        options = ("-r", "-z", "--raw", "--no-renames", "--ignore-submodules=none")
        fields, commit = iter(self.fields(command, *options, *arguments, feed=feed)), ""
        found: dict[str, list[Difference]] = {"": []}
        for field in fields:
            if field.startswith(":"):
                old_mode, new_mode, old_id, new_id, _ = field[1:].split()
                found[commit].append(Difference(next(fields), entry_of(old_mode, old_id), entry_of(new_mode, new_id)))
            else:
                found[commit := field] = []
        return found

    def set_entries(self, entries: Iterable[tuple[str, Entry | None, int]]) -> None:
        """Puts each path in the index at its stage, or takes it out."""
        nothing = Entry("0", "0" * len(self.empty_tree))
        lines = (f"{' '.join(entry or nothing)} {stage}\t{path}" for path, entry, stage in entries)
        self.run("update-index", "-z", "--index-info", feed=nul_separated(lines))

    def entries(self) -> dict[str, Entry]:
        lines = (line.partition("\t") for line in self.fields("ls-files", "-z", "--stage"))
        return {path: Entry(*facts.split()[:2]) for facts, _, path in lines}

    @contextmanager
    def scratch_index(self, entries: Mapping[str, Entry]) -> Iterator[Git]:
        """An index of these alone, so that the work does not grow with the repository."""
        plain = dict.fromkeys(("core.sparseCheckout", "core.splitIndex", "core.ignoreStat", "core.safecrlf"), "false")
        with tempfile.TemporaryDirectory() as folder:
            git = Git(self.root, self.settings | plain, self.variables | {"GIT_INDEX_FILE": f"{folder}/index"})
            git.set_entries(((path, entry, 0) for path, entry in entries.items()))
            yield git

    @contextmanager
    def scratch_objects(self) -> Iterator[Git]:
        """Reads the clone's objects, and writes new ones where they are thrown away."""
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "info").mkdir()
            Path(folder, "info", "alternates").write_bytes(os.fsencode(self.common_folder / "objects"))
            yield Git(self.root, self.settings, self.variables | {"GIT_OBJECT_DIRECTORY": folder})

    def working_entries(self, paths: Mapping[str, Entry | None], *, store: bool) -> dict[str, Entry]:
        """What `git add` would make of these files, given the entry that each had: its mode and line endings count."""
        with self.scratch_index({path: entry for path, entry in paths.items() if entry}) as git:
            options = ("--add", "--replace", *(() if store else ("--info-only",)), "-z", "--stdin")
            git.run("update-index", *options, feed=nul_separated(paths))
            return git.entries()


def blocking_parent(root: Path, path: str) -> str | None:
    """The file or link, if any, that stands where a folder of this path should be."""
    parts = path.split("/")
    for parent in ("/".join(parts[:count]) for count in range(1, len(parts))):
        if not (status := _lstat(root, parent)):
            return None
        if not stat.S_ISDIR(status.st_mode):
            return parent
    return None


def status_of(root: Path, path: str) -> os.stat_result | None:
    """Follows no link, in the path's own place or above it."""
    return None if blocking_parent(root, path) else _lstat(root, path)


def is_file_or_link(status: os.stat_result | None) -> bool:
    return status is not None and (stat.S_ISREG(status.st_mode) or stat.S_ISLNK(status.st_mode))


def _lstat(root: Path, path: str) -> os.stat_result | None:
    try:
        return os.lstat(f"{root}/{path}")
    except FileNotFoundError:
        return None
