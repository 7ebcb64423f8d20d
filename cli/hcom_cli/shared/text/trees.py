"""What `bundle cat` says of the working tree that a handoff carries."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hcom_cli.shared.text.terminal import safe_line
from hcom_cli.shared.text.wording import count_text

if TYPE_CHECKING:
    from hcom_cli.shared.wire.trees import TreeChangeJSON, TreeJSON

_MOST_NAMED = 10
_SUBJECT_LENGTH = 200


def tree_lines(tree: TreeJSON) -> tuple[str, str]:
    """The line that says whether it is complete and how to apply it, and the details that a budget may drop."""
    headline = f"Working tree: {tree_summary(tree)}. To get it: hcom bundle apply {tree['bundle_id']}\n"
    return headline, "".join(f"  {name}: {first_of(items)}\n" for name, items in _lists(tree).items() if items)


def tree_summary(tree: TreeJSON) -> str:
    lists = _lists(tree)
    if missing := len(lists["left out"]) + tree["unlisted"]:
        state = f"incomplete, {count_text(missing, 'file')} left out"
    elif lists["masked"]:
        state = f"complete, but for masked values in {count_text(len(lists['masked']), 'place')}"
    else:
        state = "complete"
    return f"{state} ({counts_text(len(lists['commits']), len(lists['uncommitted']))})"


def _lists(tree: TreeJSON) -> dict[str, list[str]]:
    changes, commits = all_changes(tree), tree["commits"][::-1]
    return {
        "commits": [f"{commit['commit_id'][:7]} {commit['subject']}" for commit in commits],
        "uncommitted": [change["path"] for change in tree["uncommitted"] if not change["omitted"]],
        "left out": list(dict.fromkeys(f"{one['path']} ({one['note']})" for one in changes if one["omitted"])),
        "masked": list(dict.fromkeys(change["path"] for change in changes if change["masked"]))
        + [f"the message of {commit['commit_id'][:7]}" for commit in commits if commit["masked"]],
    }


def counts_text(commits: int, uncommitted: int) -> str:
    return f"{count_text(commits, 'commit')}, {count_text(uncommitted, 'uncommitted change')}"


def all_changes(tree: TreeJSON) -> list[TreeChangeJSON]:
    return [*(change for commit in tree["commits"] for change in commit["changes"]), *tree["uncommitted"]]


def first_of(items: list[str]) -> str:
    more = [f"and {len(items) - _MOST_NAMED:,} more"] if len(items) > _MOST_NAMED else []
    return "; ".join([*(safe_line(item, 160) for item in items[:_MOST_NAMED]), *more])


def subject_of(commit: str) -> str:
    """Takes git's own text of a commit."""
    return commit.partition("\n\n")[2].lstrip().partition("\n")[0][:_SUBJECT_LENGTH]
