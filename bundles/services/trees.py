"""The rules on a handoff's working tree: which versions of which files may travel, and what is kept of each."""

from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from bundles import limits
from bundles.models import Bundle, BundleChange, BundleCommit, Omission
from bundles.services.contents import (
    Screened,
    content_of,
    hash_of,
    known_contents,
    mark_uploads_used,
    screen,
    store_contents,
)
from hcom_cli.shared.text.wording import count_text
from hcom_cli.shared.wire.files import TreeManifestJSON
from messaging.callers import Caller
from messaging.lib.errors import Refused
from messaging.lib.statements import insert
from messaging.redaction.withholding import withheld_files, withhold, withhold_and_count
from messaging.secrets.files import is_secret_file
from messaging.secrets.masking import mask_secrets

# Other binary files that git does not track yet are mostly build products, databases and archives.
_IMAGES_AND_FONTS = frozenset(
    {".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".heic", ".bmp", ".tif", ".tiff", ".ico", ".icns", ".svgz"}
    | {".woff", ".woff2", ".ttf", ".ttc", ".otf", ".eot"}
)
_SUBMODULE_MODE = "160000"
_MOST_WARNINGS = 20


class Change:
    """A row to be. Its bytes are `data`, or else an upload with the row's `sha256`."""

    def __init__(self, *, binary: bool = False, data: bytes | None = None, **facts: Any) -> None:
        self.row, self.data = BundleChange(**facts), data
        row = self.row
        if row.mode == _SUBMODULE_MODE and not (row.blob or row.omitted):
            raise Refused("bad_tree", f"The submodule {row.path} needs its commit, as `blob`.")
        if data is not None:
            row.size, row.sha256 = len(data), hash_of(data)
        if self.needs_content:
            reasons = {
                Omission.SECRET: is_secret_file(row.path),
                Omission.OVERSIZED: row.size > limits.FILE_BYTES,
                Omission.BINARY: binary and not self.may_be_binary,
            }
            row.omitted = next((reason for reason, applies in reasons.items() if applies), "")
        if not self.needs_content:
            row.sha256 = ""

    @property
    def needs_content(self) -> bool:
        return bool(self.row.mode) and not (self.row.blob or self.row.omitted)

    @property
    def may_be_binary(self) -> bool:
        return not self.row.untracked or PurePosixPath(self.row.path).suffix.lower() in _IMAGES_AND_FONTS

    def settle(self, screened: Screened | None) -> None:
        """Give the row its content, or the reason for having none."""
        row = self.row
        if screened and screened.content:
            row.content, row.masked = screened.content, row.masked + screened.masked
            return
        row.sha256 = ""
        if screened is None:
            row.omitted = Omission.UNSENT
        elif screened.is_redacted:
            row.omitted = Omission.REDACTED
        else:
            row.omitted = Omission.CREDENTIAL if screened.masked else Omission.BINARY

    def screen(self, data: bytes) -> Screened:
        """A mask would break a binary file, so one that holds a credential stays out whole."""
        text = screen(data)
        if text.content or text.is_redacted or not self.may_be_binary:
            return text
        if withheld_files([hash_of(data)]) or withhold_and_count(data.decode(errors="replace"))[1]:
            return Screened(None, is_redacted=True)
        found = mask_secrets(data.decode("latin-1")).masked
        return Screened(None if found else content_of(data), found)


@dataclass
class Tree:
    """A working tree as its author's machine saw it. Each commit comes with git's text of it, and after its parents."""

    head: str = ""
    unlisted: int = 0
    commits: list[tuple[BundleCommit, bytes | None]] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    bases: list[Change] = field(default_factory=list)

    def add_commit(self, row: BundleCommit, text: bytes | None, changes: list[Change]) -> None:
        self.commits.append((row, text))
        for change in changes:
            change.row.commit_id = row.commit_id
        self.changes += changes

    def add_bases(self, versions: list[Change]) -> None:
        """What changed paths were before, each with its `commit_id`. Call once the changes are in."""
        limits.check_count(len(versions), limits.BASE_VERSIONS, "base versions")
        room = limits.TREE_BYTES_WITH_BASES - sum(one.row.size for one in self.changes if one.needs_content)
        changed = {change.row.path for change in self.changes}
        for version in versions:
            size = version.row.size if version.needs_content else 0
            if version.row.path in changed and size <= room:
                room -= size
            else:
                version.row.content = None
                version.settle(None)
            version.row.is_base = True
        self.bases = versions

    @property
    def versions(self) -> list[Change]:
        return [*self.changes, *self.bases]

    @property
    def facts(self) -> dict[str, Any]:
        return {"head": self.head, "unlisted": self.unlisted}

    @property
    def size(self) -> int:
        rows: list[BundleCommit | BundleChange] = [*(row for row, _ in self.commits), *(c.row for c in self.versions)]
        return sum({row.content.pk: row.content.size for row in rows if row.content}.values())


def check_tree(tree: Tree) -> None:
    ids = [row.commit_id for row, _ in tree.commits]
    sizes = {one.row.sha256 or number: one.row.size for number, one in enumerate(tree.changes) if one.needs_content}
    size = sum(sizes.values()) + sum(len(text or b"") for _, text in tree.commits)
    limits.check_tree(commits=len(ids), changes=len(tree.changes), size=size)
    later = set(ids)
    for row, _ in tree.commits:
        if row.commit_id not in later or later.intersection(row.parents):
            raise Refused("bad_tree", f"The commit {row.commit_id} is there twice, or comes before a parent.")
        later.remove(row.commit_id)
    if ids and ids[-1] != tree.head:
        raise Refused("bad_tree", "The last commit must be `head`.")
    places = {(change.row.commit_id, change.row.path) for change in tree.changes}
    if len(places) < len(tree.changes):
        raise Refused("bad_tree", "A path changes twice in one commit, or in the uncommitted changes.")


def judge_tree(tree: Tree) -> TreeManifestJSON:
    """Which changes' bytes the client should send, by their place among all changes and then the bases."""
    return {
        "wanted": [number for number, change in enumerate(tree.versions) if change.needs_content],
        "left_out": {one.row.path: str(Omission(one.row.omitted).label) for one in tree.changes if one.row.omitted},
    }


def screen_tree(tree: Tree) -> None:
    """Mask the commits, and the bytes that came in the request. Slow, so it is done before the write lock is taken."""
    for row, text in tree.commits:
        screened = Screened(None) if text is None else screen(text)
        row.content, row.masked = screened.content, row.masked + screened.masked
    for change, path in zip(tree.versions, withhold([change.row.path for change in tree.versions]), strict=True):
        if path != change.row.path:
            change.row.path, change.row.omitted, change.row.sha256 = path[: limits.PATH_LENGTH], Omission.REDACTED, ""
        if change.needs_content and change.data is not None:
            change.settle(change.screen(change.data))


def freeze_tree(caller: Caller, tree: Tree) -> None:
    """Store the contents, which leaves rows that lack only their bundle. Call inside `writing()`."""
    uploaded = [change for change in tree.versions if change.needs_content and not change.row.content]
    known = known_contents(caller, {change.row.sha256 for change in uploaded})
    for change in uploaded:
        change.settle(known.get(change.row.sha256))
    limits.check_tree(size=tree.size)
    store_contents([*(row.content for row, _ in tree.commits), *(change.row.content for change in tree.versions)])
    mark_uploads_used({change.row.sha256 for change in uploaded})


def store_tree(bundle: Bundle, commits: list[BundleCommit], changes: list[BundleChange]) -> None:
    """Call inside `writing()`, once the bundle and the contents are stored."""
    for rows in (commits, changes):
        for row in rows:
            row.bundle_id = bundle.pk
        insert(rows)


def tree_warnings(tree: Tree, told_of: set[str]) -> list[str]:
    """`told_of` has the paths whose masking the author hears of already."""
    rows = [change.row for change in tree.changes]
    left_out = list({row.path: Omission(row.omitted) for row in rows if row.omitted}.items())
    # An old untracked file is the least surprise, so it is the first to go unnamed.
    left_out.sort(key=lambda pair: pair[1] == Omission.OLDER)
    warnings = [f"The working tree goes without {path}: {why.label}." for path, why in left_out[:_MOST_WARNINGS]]
    if more := len(left_out[_MOST_WARNINGS:]) + tree.unlisted:
        warnings.append(f"The working tree goes without {count_text(more, 'more file')}.")
    if any(why == Omission.OLDER for _, why in left_out):
        warnings.append("--files adds an older file, and --changed adds them all.")
    masked = {row.path: row.masked for row in rows if row.masked and row.path not in told_of}
    masked |= {f"the message of {row.commit_id[:7]}": row.masked for row, _ in tree.commits if row.masked}
    return warnings + [f"Masked {count_text(count, 'credential')} in {place}." for place, count in masked.items()]
