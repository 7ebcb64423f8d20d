"""What `bundle cat` says of the working tree that a handoff carries."""

from hcom_cli.shared.text.terminal import safe_line
from hcom_cli.shared.text.wording import count_text
from hcom_cli.shared.wire.trees import TreeJSON

_MOST_NAMED = 10


def tree_lines(tree: TreeJSON) -> tuple[str, str]:
    """The line that says whether it is complete and how to apply it, and the details that a budget may drop."""
    changes = [*(change for commit in tree["commits"] for change in commit["changes"]), *tree["uncommitted"]]
    carried = [change["path"] for change in tree["uncommitted"] if not change["omitted"]]
    left_out = list(dict.fromkeys(f"{change['path']} ({change['note']})" for change in changes if change["omitted"]))
    masked = list(dict.fromkeys(change["path"] for change in changes if change["masked"]))
    masked += [f"the message of {commit['commit_id'][:7]}" for commit in tree["commits"] if commit["masked"]]
    missing = len(left_out) + tree["unlisted"]
    state = f"incomplete, {count_text(missing, 'file')} left out" if missing else "complete"
    state += f", but for masked values in {count_text(len(masked), 'place')}" if masked and not missing else ""
    holds = f"{count_text(len(tree['commits']), 'commit')}, {count_text(len(carried), 'uncommitted change')}"
    headline = f"Working tree: {state} ({holds}). To get it: hcom bundle apply {tree['bundle_id']}\n"
    commits = [f"{commit['commit_id'][:7]} {commit['subject']}" for commit in reversed(tree["commits"])]
    lists = {"commits": commits, "uncommitted": carried, "left out": left_out, "masked": masked}
    return headline, "".join(f"  {name}: {_first_of(items)}\n" for name, items in lists.items() if items)


def _first_of(items: list[str]) -> str:
    more = [f"and {len(items) - _MOST_NAMED:,} more"] if len(items) > _MOST_NAMED else []
    return "; ".join([*(safe_line(item, 160) for item in items[:_MOST_NAMED]), *more])
