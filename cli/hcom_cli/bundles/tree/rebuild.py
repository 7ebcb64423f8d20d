"""Making git objects of a bundle's working tree in the reader's clone. No ref, index or file changes here."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from hcom_cli.bundles.masks import MASK, places_of, unmask
from hcom_cli.bundles.tree.author import AuthorsCheckout
from hcom_cli.bundles.tree.plumbing import SUBMODULE, Git
from hcom_cli.errors import CliError

if TYPE_CHECKING:
    from hcom_cli.shared.wire.trees import CommitJSON, TreeChangeJSON, TreeJSON

# The commit id that stands for the uncommitted changes.
_UNCOMMITTED = ""
_NOBODY = b"hcom <> 0 +0000"
_SCRATCH_REF = b"refs/hcom/scratch"
_MOST_MOVED_FROM = 20


class Rebuild:
    """`tip` is the author's HEAD as this clone has it, or empty. `work` is a commit of all that followed it.

    A commit that travelled whole keeps its id and signature. Any other gets the same new id each time.
    """

    def __init__(
        self, git: Git, tree: TreeJSON, present: set[str], contents: Mapping[str, bytes], author: AuthorsCheckout
    ) -> None:
        self.git, self.contents, self.author = git, contents, author
        commits = [commit for commit in tree["commits"] if commit["commit_id"] not in present]
        self._first_parents = {commit["commit_id"]: "".join(commit["parents"][:1]) for commit in commits}
        self._changes = {commit["commit_id"]: commit["changes"] for commit in commits}
        self._first_parents[_UNCOMMITTED], self._changes[_UNCOMMITTED] = tree["head"], tree["uncommitted"]
        # For each commit and path: its bytes, the id of a blob, or None if it was deleted.
        self._versions: dict[str, dict[str, bytes | str | None]] = {}
        self._doubts: dict[str, tuple[str, bytes, frozenset[str]]] = {}
        self._masked_messages: list[str] = []
        for id, changes in self._changes.items():
            self._versions[id] = {one["path"]: self._version(id, one) for one in changes if not one["omitted"]}
        trees = dict(zip(self._changes, self._write_trees(), strict=True))
        self.ids = {id: id for id in present}
        for commit in commits:
            self.ids[commit["commit_id"]] = self._write_commit(commit, trees[commit["commit_id"]])
        self.tip = self.ids.get(tree["head"], "")
        self.work = self._store(_commit(trees[_UNCOMMITTED], [self.tip] if self.tip else [], b""))

    def masked_places(self, final_tree: str) -> list[str]:
        """Where a masked value could not be had: by the lines of the files as they end up, else of a commit's."""
        places = list(self._masked_messages)
        for path, (id, data, lines) in self._doubts.items():
            if place := places_of(path, self.git.blob(f"{final_tree}:{path}"), lines):
                places.append(place)
            else:
                where = f" in commit {self.ids[id][:7]}" if id else " of the author's version"
                places.append(f"{places_of(path, data, lines) or path}{where}")
        return places

    def _version(self, id: str, change: TreeChangeJSON) -> bytes | str | None:
        if not change["content"]:
            return change["blob"] or None
        path, saved = change["path"], self.contents[change["content"]]
        if not change["masked"]:
            return saved
        known = self._before(id, path)
        deleted = [] if known else [one["path"] for one in self._changes[id] if not one["mode"]]
        deleted.sort(key=lambda other: other.rpartition("/")[2] != path.rpartition("/")[2])
        moved_from = b"".join(self._before(id, other) for other in deleted[:_MOST_MOVED_FROM])
        data, doubtful = unmask(saved, change["sha256"], known, moved_from)
        if hashlib.sha256(data).hexdigest() == change["sha256"]:
            return data
        if (original := self.author.file(id, path, change["sha256"])) is not None:
            return original
        self._doubts[path] = (id, data, doubtful)
        return data

    def _before(self, id: str, path: str) -> bytes:
        """The file as this clone has it, or will, in the commit's first parent."""
        while (id := self._first_parents[id]) and id in self._versions:
            if path in self._versions[id]:
                version = self._versions[id][path]
                return self.git.blob(version) if isinstance(version, str) else version or b""
        return self.git.blob(f"{id}:{path}") if id else b""

    def _write_trees(self) -> list[str]:
        """By fast-import, which reads only the folders that change. Its commits are thrown away."""
        carried = (one for changes in self._changes.values() for one in changes if not one["omitted"])
        named = {one["blob"]: one["path"] for one in carried if one["blob"] and one["mode"] != SUBMODULE}
        if lacking := named.keys() - self.git.sizes(named).keys():
            raise CliError(
                f"Nothing was changed: your clone lacks the content of {named[min(lacking)]}.", "Run `git fetch`."
            )
        listed = self.git.text("fast-import", "--quiet", feed=b"".join(self._import_stream()))
        return [line.split()[2] for line in listed.splitlines()]

    def _import_stream(self) -> Iterator[bytes]:
        marks = {id: f":{number}" for number, id in enumerate(self._changes, 1)}
        for id, changes in self._changes.items():
            yield b"reset %s\ncommit %s\nmark %s\n" % (_SCRATCH_REF, _SCRATCH_REF, marks[id].encode())
            yield b"committer %s\ndata 0\n" % _NOBODY
            if parent := self._first_parents[id]:
                yield f"from {marks.get(parent, parent)}\n".encode()
            # Deletions go first, since a folder may take the place of a file.
            for change in sorted((one for one in changes if not one["omitted"]), key=lambda one: one["mode"]):
                version, mode = self._versions[id][change["path"]], change["mode"]
                path = '"' + "".join(f"\\{byte:03o}" for byte in change["path"].encode()) + '"'
                if not mode or version is None:
                    yield f"D {path}\n".encode()
                elif isinstance(version, str):
                    yield f"M {mode} {version} {path}\n".encode()
                else:
                    yield from (f"M {mode} inline {path}\ndata {len(version)}\n".encode(), version, b"\n")
            yield f'\nls {marks[id]} ""\n'.encode()
        yield b"reset %s\n" % _SCRATCH_REF

    def _write_commit(self, commit: CommitJSON, tree: str) -> str:
        id, parents = commit["commit_id"], [self.ids[parent] for parent in commit["parents"]]
        text = self.contents[commit["content"]] if commit["content"] else f"\n\n{commit['subject']}\n".encode()
        if commit["masked"]:
            text = self.author.commit(id) or text
        plain = _commit(tree, parents, text)
        # Other headers, such as a signature, hold only for the very commit that they were made for.
        is_whole = text.startswith(plain.partition(b"\n\n")[0]) and _id_of(text, len(id)) == id
        made = self._store(text if is_whole else plain)
        if commit["masked"] and not is_whole and MASK.search(text.decode(errors="replace")):
            self._masked_messages.append(f"the message of commit {made[:7]}")
        return made

    def _store(self, commit: bytes) -> str:
        return self.git.text("hash-object", "-t", "commit", "-w", "--stdin", feed=commit)


def _commit(tree: str, parents: list[str], original: bytes) -> bytes:
    """A sound commit with the author, committer and message of the original, whatever else that holds."""
    headers, _, message = original.partition(b"\n\n")
    lines = [f"tree {tree}".encode(), *(f"parent {parent}".encode() for parent in parents)]
    for role in (b"author", b"committer"):
        person = re.search(rb"(?m)^%s [^<>\n]* <[^<>\n]*> (?:0|[1-9]\d{0,17}) [+-]\d{4}$" % role, headers)
        lines.append(person[0] if person else role + b" " + _NOBODY)
    return b"\n".join([*lines, b"", message])


def _id_of(commit: bytes, length: int) -> str:
    return hashlib.new("sha1" if length == 40 else "sha256", b"commit %d\0%s" % (len(commit), commit)).hexdigest()
