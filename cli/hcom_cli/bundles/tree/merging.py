"""Working out, in git's object store alone, what a checkout is to become."""

import re
from dataclasses import dataclass, field

from hcom_cli.bundles.tree.plumbing import Entry, Git
from hcom_cli.errors import CliError

WORKTREE_HINT = "`--worktree DIR` puts the author's tree in a new folder instead."
_OLDEST_GIT_THAT_MERGES = (2, 38)


@dataclass
class Outcome:
    """`head` and `new_head` are empty before a first commit."""

    head: str
    new_head: str
    tree: str
    made_merge_commit: bool = False
    # The commit that git is left merging, because it conflicts with the reader's.
    merging: str = ""
    # Each path with an entry and its stage, as the index is to have them.
    conflicts: list[tuple[str, Entry, int]] = field(default_factory=list)


def merge(git: Git, head: str, tip: str, work: str, message: str) -> Outcome:
    """Brings `head` up to the author's `tip`, and puts on that the changes from `tip` to `work`."""
    outcome = Outcome(head, head or tip, work)
    if head and tip and (base := git.merge_base(head, tip)) != tip:
        if not base:
            raise CliError("Nothing was changed: your HEAD shares no history with the bundle.", WORKTREE_HINT)
        if base == head:
            outcome.new_head = tip
        else:
            tree, conflicts = _merge_trees(git, "HEAD", tip)
            if conflicts:
                outcome.merging = tip
            else:
                outcome.new_head, outcome.made_merge_commit = _merge_commit(git, tree, head, tip, message), True
    if outcome.new_head != tip:
        ours = "HEAD" if outcome.new_head == head else outcome.new_head
        outcome.tree, outcome.conflicts = _merge_trees(git, ours, work)
    return outcome


def _merge_trees(git: Git, ours: str, theirs: str) -> tuple[str, list[tuple[str, Entry, int]]]:
    if tuple(map(int, re.findall(r"\d+", git.text("version"))[:2])) < _OLDEST_GIT_THAT_MERGES:
        raise CliError("Nothing was changed: you have moved on, and merging needs git 2.38 or later.", WORKTREE_HINT)
    options = ("--write-tree", "-z", "--no-messages", "--allow-unrelated-histories")
    tree, *lines = git.fields("merge-tree", *options, ours, theirs, success=(0, 1))
    stages = ((path, facts.split()) for facts, _, path in (line.partition("\t") for line in lines))
    return tree, [(path, Entry(mode, id), int(stage)) for path, (mode, id, stage) in stages]


def _merge_commit(git: Git, tree: str, ours: str, theirs: str, message: str) -> str:
    has_name = all(git.run("var", f"GIT_{role}_IDENT", success=(0, 128)) for role in ("AUTHOR", "COMMITTER"))
    stand_in = () if has_name else ("-c", "user.name=hcom", "-c", "user.email=hcom@localhost")
    return git.text(*stand_in, "commit-tree", "-p", ours, "-p", theirs, tree, feed=message.encode())
