"""The working tree that a handoff carries: its commits and its uncommitted changes."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.db.models import Q

from bundles.models import Bundle, BundleChange, BundleCommit, Omission
from bundles.selectors.files import read_contents
from hcom_cli.shared.text.trees import subject_of
from hcom_cli.shared.wire.trees import TreeChangeJSON, TreeJSON
from messaging.lib.errors import Refused
from messaging.models import Agent, Event, EventType
from messaging.selectors.messages import REDACTION_MARK


def trees_of(bundles: Sequence[Bundle], *only: Q) -> dict[str, TreeJSON]:
    """By bundle id, for those that have one. `only` narrows the changes."""
    changes = defaultdict(list)
    for change in (
        BundleChange.objects.filter(*only, bundle__in=bundles, is_base=False).order_by("id").values_list(named=True)
    ):
        changes[change.bundle_id, change.commit_id].append(_present_change(change))
    trees: dict[str, TreeJSON] = {
        bundle.pk: {
            "bundle_id": bundle.pk,
            "head": bundle.tree["head"],
            "commits": [],
            "uncommitted": changes[bundle.pk, ""],
            "unlisted": bundle.tree["unlisted"],
        }
        for bundle in bundles
        if bundle.tree
    }
    for commit in BundleCommit.objects.filter(bundle__in=bundles).select_related("content").order_by("id"):
        trees[commit.bundle_id]["commits"].append(
            {
                "commit_id": commit.commit_id,
                "parents": commit.parents,
                "subject": subject_of(bytes(commit.content.data).decode(errors="replace"))
                if commit.content
                else REDACTION_MARK,
                "masked": commit.masked,
                "content": commit.content_id,
                "changes": changes[commit.bundle_id, commit.commit_id],
            }
        )
    return trees


def tree_of(bundle: Bundle) -> TreeJSON:
    if not bundle.tree:
        hint = "`hcom handoff` in a git checkout makes one that does. `hcom bundle restore` writes saved copies."
        raise Refused("no_tree", f"{bundle.pk} carries no working tree.", hint, 404)
    return trees_of([bundle])[bundle.pk]


def tree_contents(bundle: Bundle, hashes: Sequence[str]) -> list[bytes]:
    """In the order asked for. Only this bundle's own can be had."""
    held = {sha256 for rows in (bundle.commits, bundle.changes) for sha256 in rows.values_list("content", flat=True)}
    if unknown := [sha256 for sha256 in hashes if sha256 not in held]:
        raise Refused("unknown_content", f"The working tree of {bundle.pk} does not hold {unknown[0]}.", status=404)
    contents = dict(read_contents(hashes))
    return [contents[sha256] for sha256 in hashes]


def started_at(agent: Agent) -> datetime:
    """When the agent's latest life began: a name can be used again."""
    starts = Event.objects.filter(actor=agent.name, agent=agent, type=EventType.LIFE, status="started")
    return starts.order_by("-id").values_list("timestamp", flat=True).first() or agent.created_at


def _present_change(change: Any) -> TreeChangeJSON:
    return {
        "path": change.path,
        "mode": change.mode,
        "blob": change.blob,
        "size": change.size,
        "sha256": change.sha256,
        "untracked": change.untracked,
        "omitted": change.omitted,
        "masked": change.masked,
        "content": change.content_id,
        "note": str(Omission(change.omitted).label) if change.omitted else "",
    }
