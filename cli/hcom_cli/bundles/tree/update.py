"""Bringing a checkout's files, index and HEAD to an outcome: all of it, or none."""

import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

from hcom_cli.bundles.git import Repository
from hcom_cli.bundles.tree.merging import Outcome
from hcom_cli.bundles.tree.plumbing import (
    SUBMODULE,
    Difference,
    Entry,
    Git,
    blocking_parent,
    is_file_or_link,
    status_of,
)
from hcom_cli.shared.atomic import atomic_write


class Update:
    """`pending` is what differs from the outcome, and `in_the_way` is the reader's work that would be lost.

    `superseded` are uncommitted changes that are not the reader's own. Those that are still there may go.
    """

    def __init__(self, git: Git, outcome: Outcome, superseded: list[Difference]) -> None:
        self.git, self.root, self.outcome = git, git.root, outcome
        empty = git.empty_tree
        head = outcome.head or empty
        changes = git.differences("diff-tree", head, outcome.tree)[""]
        changing, handed = {one.path for one in changes}, {one.path: one.new for one in superseded}
        taken_back = [Difference(path, old, old) for path, old, _ in superseded if path not in changing]
        working = self._working_entries([*changes, *taken_back])
        replaceable = {path for path, entry in handed.items() if working[path] == entry}
        self.files = [*changes, *(one for one in taken_back if one.path in replaceable)]
        self.committed = git.differences("diff-tree", head, outcome.new_head or empty)[""]
        staged = {one.path: one.new for one in git.differences("diff-index", "--cached", head)[""]}
        final = {one.path: one.old for one in self.committed} | {one.path: one.new for one in self.files}
        self._indexed = {one.path: one.old for one in (*self.committed, *self.files)}
        self._indexed |= {path: entry for path, entry, stage in outcome.conflicts if stage == 2 and path not in final}
        staged = {path: entry for path, entry in staged.items() if path in self._indexed}
        self._unstaged = {
            one.path: one.old
            for one in self.files
            if one.path in handed and one.path in staged and staged[one.path] == handed[one.path] != one.new
        }
        lost = {path for path in staged.keys() - self._unstaged if path not in final or staged[path] != final[path]}
        self._indexed |= staged
        self.pending = [one for one in self.files if working[one.path] != one.new]
        lost |= {one.path for one in self.pending if working[one.path] != one.old} - replaceable
        self.in_the_way = sorted(lost.union(self._obstacles()))

    @property
    def changes_anything(self) -> bool:
        outcome = self.outcome
        return bool(self.pending or outcome.conflicts or outcome.merging or outcome.new_head != outcome.head)

    def carry_out(self, to_stage: set[str], message: str) -> None:
        """`to_stage` has the new files that git is to track. The other uncommitted changes are left unstaged."""
        git, outcome = self.git, self.outcome
        with tempfile.TemporaryDirectory(dir=git.own_folder) as attic, ExitStack() as undo:
            self._write_files(Path(attic), undo)
            git.set_entries(self._new_index(to_stage))
            before = [(path, None, 0) for path, _, _ in outcome.conflicts]
            undo.callback(git.set_entries, [*before, *((path, entry, 0) for path, entry in self._indexed.items())])
            if outcome.merging:
                for name, text in (("MERGE_MSG", message), ("MERGE_HEAD", f"{outcome.merging}\n")):
                    undo.callback((git.own_folder / name).unlink, missing_ok=True)
                    with atomic_write((git.own_folder / name), mode=0o666) as file:
                        file.write(text.encode())
            if outcome.new_head != outcome.head:
                git.run("update-ref", "-m", "hcom bundle apply", "HEAD", outcome.new_head, outcome.head)
            undo.pop_all()
        # The new entries have no times yet, and until they do, `git merge --abort` takes their files for edited.
        git.run("update-index", "-q", "--unmerged", "--refresh", success=(0, 1, 128))

    def _working_entries(self, changes: list[Difference]) -> dict[str, Entry | None]:
        """What stands at each path that is to change. A submodule, or a sparse checkout's gap, is as in HEAD."""
        old = {one.path: one.old for one in changes}
        present = {path: entry for path, entry in old.items() if self._has_file(path)}
        missing = {path for path, entry in old.items() if entry and path not in present}
        unseen = Repository(self.root).outside_sparse_checkout(missing)
        unseen |= {path for path in missing if (entry := old[path]) and entry.mode == SUBMODULE}
        return (
            dict.fromkeys(old) | {path: old[path] for path in unseen} | self.git.working_entries(present, store=False)
        )

    def _obstacles(self) -> Iterator[str]:
        """Files that stand where a folder must go, and those in a folder that stands where a file must."""
        deleted = {one.path for one in self.pending if not one.new}
        for path, new in ((one.path, one.new) for one in self.pending if one.new):
            if (parent := blocking_parent(self.root, path)) and parent not in deleted:
                yield parent
            elif (status := status_of(self.root, path)) and not is_file_or_link(status):
                is_folder = stat.S_ISDIR(status.st_mode)
                if not is_folder or (new.mode != SUBMODULE and not deleted.issuperset(self._files_in(path))):
                    yield path

    def _files_in(self, folder: str) -> Iterator[str]:
        for entry in os.scandir(self.root / folder):
            path = f"{folder}/{entry.name}"
            yield from self._files_in(path) if entry.is_dir(follow_symlinks=False) else [path]

    def _write_files(self, attic: Path, undo: ExitStack) -> None:
        """What is replaced moves to the attic, so that a failure can put back the very same file."""
        for number, one in enumerate(self.pending):
            if self._has_file(one.path):
                shutil.move(self.root / one.path, attic / str(number))
                undo.callback(self._put_back, attic / str(number), one.path)
        # Where names ignore case, a file that was renamed from `a` to `A` has just gone with `a`.
        written = {one.path: one.new for one in self.files if one.new and not self._has_file(one.path)}
        undo.callback(self._remove, list(written))
        with self.git.scratch_index(written) as git:
            git.run("checkout-index", "--force", "--all")
        self._remove_empty_folders([one.path for one in self.pending if not one.new])

    def _has_file(self, path: str) -> bool:
        return is_file_or_link(status_of(self.root, path))

    def _put_back(self, kept: Path, path: str) -> None:
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(kept, self.root / path)

    def _remove(self, paths: list[str]) -> None:
        for path in paths:
            with suppress(OSError):
                if self._has_file(path):
                    (self.root / path).unlink()
        self._remove_empty_folders(paths)

    def _remove_empty_folders(self, paths: list[str]) -> None:
        """Those at these paths and above them. The one that we stand in stays, as it does with git."""
        for folder in (folder for path in map(Path, paths) for folder in (path, *path.parents[:-1])):
            with suppress(OSError):
                if status_of(self.root, folder.as_posix()) and self.root / folder != Path.cwd():
                    (self.root / folder).rmdir()

    def _new_index(self, to_stage: set[str]) -> list[tuple[str, Entry | None, int]]:
        outcome = self.outcome
        entries = self._unstaged | {one.path: one.new for one in self.committed}
        for one in self.files:
            if outcome.merging or (one.path in to_stage and not entries.get(one.path, one.old)):
                entries[one.path] = one.new
        entries |= {path: None for path, _, _ in outcome.conflicts}
        # Removals go first, since a folder may take the place of a file.
        in_order = sorted(entries.items(), key=lambda pair: (pair[1] is not None, pair[0] in to_stage))
        return [*((path, entry, 0) for path, entry in in_order), *outcome.conflicts]
