"""What keeps a bundle from running a program, or from writing where it must not."""

from __future__ import annotations

from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from hcom_cli.bundles.tree.plumbing import Entry, Git
from hcom_cli.errors import CliError

if TYPE_CHECKING:
    from hcom_cli.shared.wire.trees import TreeChangeJSON

# These filters' programs are installed outside the checkout. Without them a file would be a pointer or ciphertext.
_INSTALLED_FILTERS = ("lfs", "git-crypt")
_PLAIN_MERGE = "git merge-file -L ours -L base -L theirs %A %O %B"


def guarded_git(root: Path, changes: list[TreeChangeJSON]) -> Git:
    """Git with no filter or merge driver: a bundle can choose one by .gitattributes, or rewrite the script it runs."""
    steers_filters = any(PurePosixPath(one["path"].lower()).name in (".gitattributes", ".lfsconfig") for one in changes)
    settings = {"core.protectHFS": "true", "core.protectNTFS": "true", "merge.renormalize": "false"}
    pattern = r"^(filter\..*\.(clean|smudge|process)|merge\..*\.driver)$"
    for key in Git(root).fields("config", "-z", "--name-only", "--get-regexp", pattern, success=(0, 1)):
        section, _, name = key.rpartition(".")[0].partition(".")
        if "=" in name:
            raise CliError(
                f"Nothing was changed: git cannot switch off your {section} {name!r}.", "Rename it without the =."
            )
        if section == "merge":
            settings[key] = _PLAIN_MERGE
        elif steers_filters or name not in _INSTALLED_FILTERS:
            settings |= {key: "", f"filter.{name}.required": "false"}
    return Git(root, settings)


def check_paths(git: Git, changes: list[TreeChangeJSON]) -> None:
    """Git knows every spelling of `..` and `.git`, and keeps such a path out of an index."""
    any_id = git.empty_tree
    # Each is in a folder of its own, so that a file of one commit cannot displace a folder of another.
    numbered = {f"{number}/{one['path']}": Entry(one["mode"] or "100644", any_id) for number, one in enumerate(changes)}
    with git.scratch_index(numbered) as scratch:
        refused = {name.partition("/")[2] for name in numbered.keys() - scratch.entries().keys()}
    # A repository's own folder can lie in its checkout under another name than .git.
    refused |= {one["path"] for one in changes if (git.root / one["path"]).is_relative_to(git.common_folder)}
    refused |= {one["path"] for one in changes if one["path"].endswith("/")}
    if refused:
        raise CliError(
            f"Nothing was changed: the bundle would write outside the checkout or into .git, at {min(refused)}."
        )
