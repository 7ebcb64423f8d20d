"""A worker's own git worktree."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from hcom_cli.bundles.git import find_root
from hcom_cli.bundles.tree.plumbing import Git
from hcom_cli.bundles.tree.worktrees import new_worktree
from hcom_cli.errors import CliError
from hcom_cli.sessions.bus import branch_of
from hcom_cli.workers.record import WorkerRecord

# Inside the checkout, so that a tool which trusts that folder trusts these too.
FOLDER = ".hcom-worktrees"


def checkout_of(directory: Path) -> Path:
    if not (root := find_root(directory)):
        raise CliError(f"--worktree needs a git checkout, and {directory} is not in one.")
    return root


@contextmanager
def own_worktree(record: WorkerRecord, name: str) -> Iterator[None]:
    """Moves the record to a new worktree at its folder's HEAD. That is removed again if the block fails."""
    directory = Path(record.directory)
    root = checkout_of(directory)
    # A worker's workers get theirs beside its own, which may be removed first.
    home = root.parent if root.parent.name == FOLDER else root / FOLDER
    names = (name if number == 1 else f"{name}-{number}" for number in count(1))
    folder = next(home / one for one in names if not os.path.lexists(home / one))
    home.mkdir(exist_ok=True)
    ignore_all = home / ".gitignore"
    if not os.path.lexists(ignore_all):
        ignore_all.write_text("*\n")
    try:
        with new_worktree(root, folder, name, Git(root).commit_named("HEAD"), dry_run=False):
            own_directory = folder / directory.relative_to(root)
            own_directory.mkdir(parents=True, exist_ok=True)
            record.directory, record.worktree, record.branch = str(own_directory), str(folder), branch_of(str(folder))
            yield
    except BaseException:
        if list(home.iterdir()) == [ignore_all]:
            ignore_all.unlink()
            home.rmdir()
        raise
