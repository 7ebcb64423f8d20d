"""A worktree for a bundle, so that the reader's own checkout need not change."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from hcom_cli.bundles.git import find_root
from hcom_cli.bundles.tree.plumbing import Git
from hcom_cli.errors import CliError


def is_worktree_of(folder: Path, root: Path) -> bool:
    return find_root(folder) == folder and Git(folder).common_folder == Git(root).common_folder


@contextmanager
def new_worktree(root: Path, folder: Path, bundle_id: str, start: str, *, dry_run: bool) -> Iterator[None]:
    """On a new branch at `start`, or with no commit if that is empty. Both are removed if the block fails."""
    was_there = os.path.lexists(folder)
    if was_there and not (folder.is_dir() and not any(folder.iterdir())):
        raise CliError(f"Nothing was changed: {folder} is neither empty nor a worktree of this repository.")
    if dry_run:
        yield
        return
    # The reader's own filters may run: nothing of the bundle's is checked out yet.
    git, name = Git(root), f"hcom/{bundle_id.removeprefix('bundle:')}"
    names = (name if number == 1 else f"{name}-{number}" for number in count(1))
    branch = next(one for one in names if not git.commit_named(f"refs/heads/{one}"))
    nobody = ("-c", "user.name=hcom", "-c", "user.email=hcom@localhost")
    first = start or git.text(*nobody, "commit-tree", git.empty_tree)
    try:
        git.run("worktree", "add", "--quiet", "-b", branch, str(folder), first)
        if not start:
            git.run("update-ref", "-d", f"refs/heads/{branch}")
        yield
    except BaseException:
        git.run("worktree", "remove", "--force", str(folder), success=(0, 128))
        git.run("update-ref", "-d", f"refs/heads/{branch}")
        if was_there:
            folder.mkdir(exist_ok=True)
        raise
