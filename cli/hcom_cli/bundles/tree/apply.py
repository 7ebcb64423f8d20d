"""`hcom bundle apply`: rebuilding a handoff's commits and uncommitted changes in the reader's clone."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from hcom_cli.bundles.git import Repository
from hcom_cli.bundles.tree.author import AuthorsCheckout
from hcom_cli.bundles.tree.lineage import mark_of
from hcom_cli.bundles.tree.merging import WORKTREE_HINT, Outcome, merge
from hcom_cli.bundles.tree.plumbing import SUBMODULE, Difference, Git
from hcom_cli.bundles.tree.rebuild import Rebuild
from hcom_cli.bundles.tree.safety import check_paths, guarded_git
from hcom_cli.bundles.tree.update import Update
from hcom_cli.bundles.tree.worktrees import is_worktree_of, new_worktree
from hcom_cli.errors import CliError
from hcom_cli.shared.text.trees import all_changes, first_of
from hcom_cli.shared.text.wording import count_text

if TYPE_CHECKING:
    from hcom_cli.shared.wire.trees import TreeJSON

_USUAL_COMMIT_BYTES = 1000


class TreeSource(NamedTuple):
    tree: TreeJSON
    # Describes the author's checkout.
    origin: Mapping[str, Any]
    # Gives the contents that have these hashes and sizes.
    fetch: Callable[[dict[str, int]], Mapping[str, bytes]]

    def rebuild(self, git: Git, present: set[str]) -> Rebuild:
        contents = self.fetch(_contents_needed(self.tree, present))
        return Rebuild(git, self.tree, present, contents, AuthorsCheckout(self.origin))


@dataclass
class Applied:
    """What `apply` did, or would do."""

    bundle_id: str
    folder: str
    dry_run: bool
    changed: bool = False
    # Each as its short id and subject.
    commits: list[str] = field(default_factory=list)
    merged: bool = False
    files: list[str] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)
    # As path:lines, where a masked value could not be had.
    masked: list[str] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @property
    def needs_attention(self) -> bool:
        return bool(self.conflicts or self.masked)


def apply_tree(
    root: Path, source: TreeSource, earlier: TreeSource | None, *, worktree: Path | None, dry_run: bool
) -> Applied:
    """`earlier` is a tree that this one grew from, and may replace. If this raises, the checkout is as it was."""
    tree = source.tree
    if worktree and is_worktree_of(worktree, root):
        root, worktree = worktree, None
    carried = [change for change in all_changes(tree) if not change["omitted"]]
    applied = Applied(tree["bundle_id"], str(worktree or root), dry_run)
    with ExitStack() as stack:
        git = guarded_git(root, carried)
        git = stack.enter_context(git.scratch_objects()) if dry_run else git
        check_paths(git, carried)
        present = _commits_present(root, tree, source.origin)
        rebuilt = source.rebuild(git, present)
        message = f"Merge {tree['bundle_id']}\n"
        head = _starting_point(tree, present) if worktree else _head_at_rest(git)
        if not worktree and _was_applied_and_built_on(git, tree, head, rebuilt.tip):
            applied.notes.append(
                f"It was applied here before, and its files have been committed since. {WORKTREE_HINT}"
            )
            return applied
        outcome = merge(git, head, rebuilt.tip, rebuilt.work, message)
        _describe(applied, git, tree, present, rebuilt, outcome)
        if worktree:
            stack.enter_context(new_worktree(root, worktree, tree["bundle_id"], head, dry_run=dry_run))
            if dry_run:
                applied.changed = True
                return applied
            git = guarded_git(worktree, carried)
        update = Update(git, outcome, _superseded(git, head, earlier, applied) if earlier else [])
        if update.in_the_way:
            detail = f"Nothing was changed: uncommitted work is in the way, at {first_of(update.in_the_way)}."
            raise CliError(detail, f"Commit it or move it aside. {WORKTREE_HINT}", code="work_in_the_way")
        applied.changed = update.changes_anything or bool(worktree)
        if update.changes_anything and not dry_run:
            update.carry_out({one["path"] for one in tree["uncommitted"] if not one["untracked"]}, message)
            applied.notes += _notes_on_files(git, update)
        if not dry_run:
            with suppress(OSError):
                mark_of(git, tree["bundle_id"]).write_text(outcome.new_head)
    return applied


def _superseded(git: Git, head: str, earlier: TreeSource, applied: Applied) -> list[Difference]:
    """The uncommitted changes that the earlier tree makes here, but for those that the later could not bring whole."""
    try:
        check_paths(git, [change for change in all_changes(earlier.tree) if not change["omitted"]])
        rebuilt = earlier.rebuild(git, _commits_present(git.root, earlier.tree, earlier.origin))
        outcome = merge(git, head, rebuilt.tip, rebuilt.work, "")
    except CliError:  # It cannot be what this checkout holds, so all that is uncommitted is the reader's.
        return []
    if applied.masked or outcome.new_head != head or outcome.conflicts:
        return []
    changes = git.differences("diff-tree", head or git.empty_tree, outcome.tree)[""]
    return [one for one in changes if one.path not in applied.left_out]


def _commits_present(root: Path, tree: TreeJSON, origin: Mapping[str, Any]) -> set[str]:
    """Those of the tree's commits, and of the ones that they build on, that this clone has. It must have the latter."""
    carried = {commit["commit_id"] for commit in tree["commits"]}
    bases = {tree["head"], *(parent for commit in tree["commits"] for parent in commit["parents"])} - carried - {""}
    present = Repository(root).known_commits([*carried, *bases])
    if missing := sorted(bases - present):
        if Git(root).text("rev-parse", "--is-shallow-repository") == "true":
            way = "Your clone is shallow: run `git fetch --unshallow`, with the author's branch."
        elif set(origin.get("remotes", [])) & set(Repository(root).remotes()):
            way = "You share a remote with its author: run `git fetch --all`."
        else:
            place = f"{origin.get('folder', 'its author')} on {origin.get('host', 'their machine')}"
            way = f"You share no remote with its author, so this may be another project. If not, fetch from {place}."
        raise CliError(
            f"Nothing was changed: your clone lacks commit {missing[0][:12]}, which the bundle builds on.",
            f"{way} Or ask for a handoff with `--since` and a commit that you have.",
            code="base_missing",
        )
    return present


def _contents_needed(tree: TreeJSON, present: set[str]) -> dict[str, int]:
    commits = [commit for commit in tree["commits"] if commit["commit_id"] not in present]
    changes = all_changes({**tree, "commits": commits})
    sizes = {commit["content"]: _USUAL_COMMIT_BYTES for commit in commits if commit["content"]}
    return sizes | {change["content"]: change["size"] for change in changes if change["content"]}


def _starting_point(tree: TreeJSON, present: set[str]) -> str:
    """The newest commit on the author's line that this clone has; empty if the line starts in the bundle."""
    first_parents = {commit["commit_id"]: "".join(commit["parents"][:1]) for commit in tree["commits"]}
    commit = tree["head"]
    while commit and commit not in present:
        commit = first_parents[commit]
    return commit


def _head_at_rest(git: Git) -> str:
    if operation := git.unfinished_operation():
        raise CliError(f"Nothing was changed: a {operation} is in progress.", f"Finish or abort it. {WORKTREE_HINT}")
    if unmerged := git.fields("ls-files", "-z", "--unmerged"):
        path = unmerged[0].partition("\t")[2]
        raise CliError(f"Nothing was changed: {path} has an unresolved conflict.", f"Resolve it. {WORKTREE_HINT}")
    return git.commit_named("HEAD")


def _was_applied_and_built_on(git: Git, tree: TreeJSON, head: str, tip: str) -> bool:
    """Git knows commits that it has merged. Uncommitted changes that were applied, and then edited, it would redo."""
    file = mark_of(git, tree["bundle_id"])
    mark = git.commit_named(file.read_text()) if file.exists() else ""
    if not (mark and head and all(git.merge_base(commit, head) == commit for commit in (mark, tip) if commit)):
        return False
    later = git.run("rev-list", "--first-parent", "--no-merges", f"{mark}..{head}", "--")
    touched = {one.path for some in git.differences("diff-tree", "--stdin", feed=later).values() for one in some}
    touched |= {one.path for one in git.differences("diff-tree", mark, head)[""]}
    return any(change["path"] in touched for change in tree["uncommitted"] if not change["omitted"])


def _describe(
    applied: Applied, git: Git, tree: TreeJSON, present: set[str], rebuilt: Rebuild, outcome: Outcome
) -> None:
    arriving = (
        git.text("rev-list", rebuilt.tip, *([f"^{outcome.head}"] if outcome.head else []), "--") if rebuilt.tip else ""
    )
    new_ids = set(arriving.split())
    subjects = {rebuilt.ids[commit["commit_id"]]: commit["subject"] for commit in tree["commits"]}
    applied.commits = [f"{id[:7]} {subject}" for id, subject in subjects.items() if id in new_ids]
    applied.merged = outcome.made_merge_commit
    applied.files = [change["path"] for change in tree["uncommitted"] if not change["omitted"]]
    applied.conflicts = list(dict.fromkeys(path for path, _, _ in outcome.conflicts))
    applied.masked = rebuilt.masked_places(outcome.tree)
    lacking = [commit for commit in tree["commits"] if commit["commit_id"] not in present]
    applied.left_out = {one["path"]: one["note"] for one in all_changes({**tree, "commits": lacking}) if one["omitted"]}
    if others := len(new_ids - subjects.keys()):
        applied.notes.append(
            f"It builds on {count_text(others, 'other commit')} that your HEAD lacked, which come with it."
        )
    if outcome.merging:
        applied.notes.append(
            "The commits conflict with yours, so the merge stays open, with the uncommitted changes in it."
        )


def _notes_on_files(git: Git, update: Update) -> list[str]:
    written = {one.path: one.new for one in update.pending if one.new}
    filters = Repository(git.root).filters(written)
    raw = [path for path, name in filters.items() if f"filter.{name}.required" in git.settings]
    submodules = [path for path, entry in written.items() if entry.mode == SUBMODULE]
    notes = {
        "No filter was run, so these are as git stores them: {}.": raw,
        "Run `git submodule update --init` for {}.": submodules,
    }
    return [note.format(first_of(paths)) for note, paths in notes.items() if paths]
