"""A working tree's commits as pages show them. The uncommitted changes are one more, whose id is empty."""

import re
from datetime import UTC, datetime
from typing import Any

from django.db.models import Count, Q

from bundles.models import Bundle
from bundles.selectors.by_file import named_as
from bundles.selectors.file_changes import Change
from bundles.selectors.trees import trees_of
from bundles.selectors.versions import tree_versions
from hcom_cli.shared.text.trees import tree_summary
from messaging.lib.errors import Refused
from messaging.selectors.messages import REDACTION_MARK

_AUTHOR = re.compile(r"(?m)^author (.*) ([0-9]{1,10}) [-+][0-9]{4}$")
_NOT_THERE = {"size": None, "content_id": None, "saved_size": None, "omitted": ""}


def tree_outline(bundle: Bundle) -> dict[str, Any] | None:
    """The tree's `summary` and its `steps`, the latest first."""
    if not bundle.tree:
        return None
    tree = trees_of([bundle], Q(commit_id="") | Q(masked__gt=0) | ~Q(omitted=""))[bundle.pk]
    counts = dict(bundle.changes.filter(is_base=False).values_list("commit_id").annotate(Count("id")))
    subjects = [("", "Not committed")] if "" in counts else []
    subjects += [(commit["commit_id"], commit["subject"]) for commit in reversed(tree["commits"])]
    steps = [{"id": id, "subject": subject, "count": counts.get(id, 0)} for id, subject in subjects]
    return {"summary": tree_summary(tree), "steps": steps}


def find_commit(bundle: Bundle, commit_id: str) -> dict[str, Any]:
    """The commit's `subject` and `body`, `author` and `time`, and the ids of the steps `before` and `after` it."""
    ids = [*bundle.commits.order_by("id").values_list("commit_id", flat=True)]
    ids += [""] if bundle.changes.filter(commit_id="").exists() else []
    if commit_id not in ids:
        raise Refused("unknown_commit", f"{bundle.pk} has no such commit.", status=404)
    before, _, after = [None, *ids, None][ids.index(commit_id) :][:3]
    commit = {"id": commit_id, "before": before, "after": after}
    if not commit_id:
        return commit | {"subject": "Not committed"}
    data = bundle.commits.values_list("content__data", flat=True).get(commit_id=commit_id)
    if data is None:
        return commit | {"subject": REDACTION_MARK}
    headers, _, message = bytes(data).decode(errors="replace").partition("\n\n")
    subject, _, body = message.lstrip().partition("\n")
    author = _AUTHOR.search(headers)
    signed = {"author": author[1], "time": datetime.fromtimestamp(int(author[2]), UTC)} if author else {}
    return {**commit, "subject": subject, "body": body.strip("\n"), **signed}


def changes_of_commit(bundle: Bundle, commit_id: str, part: slice, path: str | None = None) -> list[Change]:
    """Against its first parent. `old` is None where the handoff does not carry what the file was."""
    rows = bundle.changes.filter(commit_id=commit_id, is_base=False)
    ids = (rows if path is None else rows.filter(path=path)).order_by("id").values_list("id", flat=True)[part]
    versions = tree_versions(rows.filter(pk__in=list(ids)))
    line = _first_parents(bundle, commit_id)
    paths = [version["path"] for version in versions]
    earlier = tree_versions(
        named_as(bundle.changes.all(), paths).filter(path__in=paths, commit_id__in=filter(None, line))
    )
    distance = {id: number for number, id in enumerate(line)}
    before = {one["path"]: one for one in sorted(earlier, key=lambda one: -distance[one["commit_id"]])}
    changes = []
    for new in versions:
        is_first_ever = not line[-1] or new["untracked"]
        old = before.get(new["path"], new | _NOT_THERE if is_first_ever else None)
        change = Change.between(old, new)
        if not old:
            change.state = "removed" if new["size"] is None else "changed"
        changes.append(change)
    return changes


def count_changes(bundle: Bundle, commit_id: str) -> int:
    return len(bundle.changes.filter(commit_id=commit_id, is_base=False).values_list("id"))


def _first_parents(bundle: Bundle, commit_id: str) -> list[str]:
    """Nearest first. The last is a commit that the work starts from, or empty at the start of the repository."""
    parent_of = {
        id: parents[0] if parents else "" for id, parents in bundle.commits.values_list("commit_id", "parents")
    }
    line = [parent_of[commit_id] if commit_id else (bundle.tree or {})["head"]]
    while line[-1] in parent_of:
        line.append(parent_of[line[-1]])
    return line
