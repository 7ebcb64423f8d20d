"""Reading a working tree from its author's checkout, which stays as it is. The server says which bytes may leave."""

import base64
import hashlib
import os
import stat
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePosixPath

from hcom_cli.bundles.git import Repository, Status
from hcom_cli.bundles.snapshots import SNIFFED_BYTES, looks_binary
from hcom_cli.bundles.tree.history import choose_commits, commit_text, is_since
from hcom_cli.bundles.tree.plumbing import SUBMODULE, Difference, Entry, Git, entry_of, is_file_or_link, status_of
from hcom_cli.client import JSON
from hcom_cli.shared.limits import BUNDLE_FILES, MIB
from hcom_cli.shared.wire.files import PATH_LENGTH
from hcom_cli.shared.wire.trees import MOST_BASE_VERSIONS

# Far past what the server takes. Up to here a file is hashed, since one that was only moved needs no content.
_LARGEST_HASHED = 32 * MIB
_MOST_NAMED = 100
_FILE = "100644"


@dataclass(frozen=True)
class TreeChoice:
    """What counts as the agent's work. `since` is a git ref, and chooses the commits in place of the time."""

    started_at: datetime
    since: str | None = None
    # Paths from the root that go in however old they are.
    also: Collection[str] = ()


class Capture:
    """`body` is the tree of a request, with no file's bytes until `read` adds them. `git` has scratch objects."""

    def __init__(self, git: Git, status: list[Status], choice: TreeChoice, named: Collection[str]) -> None:
        self.git, self.repository, self.choice = git, Repository(git.root), choice
        self.named = {*named, *choice.also}
        head = git.commit_named("HEAD")
        parents = choose_commits(git, head, choice.started_at, choice.since)
        pairs = "".join(f"{' '.join([commit, *some[:1]])}\n" for commit, some in parents.items())
        committed = git.differences("diff-tree", "--stdin", "--root", "--always", feed=pairs.encode())
        paths = {one.path for some in committed.values() for one in some} | {one.path for one in status}
        self._withheld = self._reasons(paths)
        # The blobs that these commits bring in, and those that any clone with the base has.
        self._introduced: set[str] = set()
        self._in_base: set[str] = set()
        self._blobs: list[tuple[JSON, str]] = []
        self._unlisted = 0
        # For diffs: what the changed paths were in the commits that the work starts from.
        self._bases: list[JSON] = []
        self._changed: set[tuple[str, str]] = set()
        self._starts = _starts(parents)
        texts = git.objects(parents)
        commits = [
            {
                "commit_id": id,
                "parents": some,
                "text": commit_text(texts[id]),
                "changes": self._changes(committed[id], id, some[1:]),
            }
            for id, some in parents.items()
        ]
        uncommitted = self._uncommitted(status, head)
        sizes = git.sizes({blob for _, blob in self._blobs})
        for change, blob in self._blobs:
            change["size"] = sizes.get(blob, 0)
        self.body: JSON = {"head": head, "commits": commits, "uncommitted": uncommitted, "unlisted": self._unlisted}
        self.body["bases"] = self._bases

    @property
    def changes(self) -> list[JSON]:
        return [*(change for one in self.body["commits"] for change in one["changes"]), *self.body["uncommitted"]]

    def read(self, wanted: list[int]) -> dict[str, bytes]:
        """Complete the changes at these places. Returns the plain texts by hash, to upload; the rest go in the body."""
        changes = [*self.changes, *self.body["bases"]]
        chosen = {id(changes[number]) for number in wanted}
        pairs = [(change, blob) for change, blob in self._blobs if id(change) in chosen]
        blobs, texts = self.git.objects({blob for _, blob in pairs}), {}
        for change, data in ((change, blobs[blob]) for change, blob in pairs if blob in blobs):
            if _is_plain_text(data):
                change["sha256"] = hashlib.sha256(data).hexdigest()
                texts[change["sha256"]] = data
            else:
                change["base64"] = base64.b64encode(data).decode()
        return texts

    def _reasons(self, paths: set[str]) -> dict[str, str]:
        """Why a path's bytes must stay here, by what only this checkout knows."""
        reasons = dict.fromkeys(self.repository.ignored(paths), "ignored") | self.repository.stored_elsewhere(paths)
        return reasons | {path: "bad_name" for path in paths if _printable(path) != path}

    def _changes(self, differences: list[Difference], commit: str, merged: Collection[str] = ()) -> list[JSON]:
        self._in_base |= {one.old.id for one in differences if one.old} - self._introduced
        for parent in merged:
            listed = self.git.fields("ls-tree", "-r", "-z", parent)
            self._in_base |= {line.split(None, 3)[2] for line in listed} - self._introduced
        changes = [self._change(one.path, one.new) for one in differences]
        start = self._starts.get(commit, commit)
        for one, change in zip(differences, changes, strict=True):
            is_carried = one.new and not {"blob", "omitted"} & change.keys()
            if start and is_carried and (start, one.path) not in self._changed:
                self._add_base(start, one.path, one.old)
            self._changed.add((start, one.path))
        return changes

    def _add_base(self, start: str, path: str, old: Entry | None) -> None:
        if len(self._bases) >= MOST_BASE_VERSIONS or (old and old.mode == SUBMODULE):
            return
        self._bases.append(version := {"commit_id": start, "path": path, "mode": old.mode if old else ""})
        if old:
            self._blobs.append((version, old.id))

    def _change(self, path: str, new: Entry | None) -> JSON:
        change: JSON = {"path": _printable(path), "mode": new.mode if new else ""}
        reason = self._withheld.get(path)
        if reason != "bad_name" and not new:
            return change
        if reason != "bad_name" and new and (new.mode == SUBMODULE or new.id in self._in_base):
            return change | {"blob": new.id}
        if new:
            self._introduced.add(new.id)
        if new and not reason:
            self._blobs.append((change, new.id))
            return change
        return change | {"omitted": reason}

    def _uncommitted(self, status: list[Status], head: str) -> list[JSON]:
        root = self.git.root
        tracked = {one.path: one for one in status if one.code != "??"}
        untracked = {one.path for one in status if one.code == "??"}
        old = {path: entry_of(*one.head) for path, one in tracked.items()}
        new: dict[str, Entry | None] = {}
        named: list[JSON] = []
        to_hash: dict[str, Entry | None] = {}
        taken, maybe_moved, left_out = self._sort_untracked(untracked - tracked.keys(), tracked)
        for path in [*tracked, *taken, *maybe_moved]:
            one, file = tracked.get(path), status_of(root, path.rstrip("/"))
            if path.endswith("/") or (one and SUBMODULE in (one.head[0], one.staged[0])):
                named.append(_left_out(path, "submodule"))
            elif one and one.code[1] == "." and path not in untracked:
                new[path] = entry_of(*one.staged)
            elif not (file and is_file_or_link(file)):
                new[path] = None
            elif path in self._withheld or file.st_size > _LARGEST_HASHED:
                named.append(_left_out(path, self._withheld.get(path, "oversized")))
            else:
                to_hash[path] = entry_of(*one.staged) if one else None
        new |= self.git.working_entries(to_hash, store=True)
        deleted = {entry.id for path, entry in old.items() if entry and new.get(path, entry) is None}
        for path in maybe_moved:
            if (entry := new.get(path)) and entry.id not in deleted:
                del new[path]
                left_out.append(_left_out(path, "older"))
        differences = [Difference(path, old.get(path), new[path]) for path in sorted(new) if new[path] != old.get(path)]
        changes = self._changes(differences, head)
        for change in changes:
            if change["path"] not in tracked:
                change |= {"untracked": True, "binary": self._is_binary(change["path"])}
        self._unlisted = len(left_out[_MOST_NAMED:])
        return changes + named + left_out[:_MOST_NAMED]

    def _sort_untracked(self, paths: set[str], tracked: dict[str, Status]) -> tuple[list[str], list[str], list[JSON]]:
        """Those that are the agent's, those that may have moved with their folder, and changes that name the rest."""
        deleted_names = {PurePosixPath(path).name for path, one in tracked.items() if "D" in one.code}
        new, maybe_moved, left_out = [], [], []
        for path in sorted(paths - self.named):
            if self._is_new(path):
                new.append(path)
            elif PurePosixPath(path).name in deleted_names:
                maybe_moved.append(path)
            else:
                left_out.append(_left_out(path, "older"))
        if len(new) > BUNDLE_FILES:
            # These are an install or a build. The shallowest are the likeliest to be written by hand.
            new.sort(key=lambda path: path.count("/"))
            new, left_out = new[:BUNDLE_FILES], [_left_out(path, "too_many") for path in new[BUNDLE_FILES:]] + left_out
        return [*sorted(paths & self.named), *new], maybe_moved, left_out

    def _is_new(self, path: str) -> bool:
        # A copy or a move can keep an old mtime, and never an old ctime.
        file = status_of(self.git.root, path.rstrip("/"))
        return file is not None and is_since(file.st_ctime, self.choice.started_at.timestamp())

    def _is_binary(self, path: str) -> bool:
        if not ((file := status_of(self.git.root, path)) and stat.S_ISREG(file.st_mode)):
            return False
        with (self.git.root / path).open("rb") as opened:
            return looks_binary(opened.read(SNIFFED_BYTES))


def _starts(parents: dict[str, list[str]]) -> dict[str, str]:
    """For each commit, the first of its line of first parents that is not carried. Empty if there is none."""
    starts: dict[str, str] = {}
    for commit, some in parents.items():
        starts[commit] = starts.get(some[0], some[0]) if some else ""
    return starts


def _left_out(path: str, reason: str) -> JSON:
    return {"path": _printable(path), "mode": _FILE, "omitted": reason}


def _printable(path: str) -> str:
    name = os.fsencode(path).decode(errors="backslashreplace")
    if len(name) <= PATH_LENGTH:
        return name
    return f"{name[: PATH_LENGTH // 2]}…{hashlib.sha256(name.encode()).hexdigest()[:8]}"


def _is_plain_text(data: bytes) -> bool:
    return b"\0" not in data and data.decode(errors="replace").encode() == data
