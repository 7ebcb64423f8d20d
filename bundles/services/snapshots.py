"""The rules on files: which may be saved, and what a bundle keeps of each."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from bundles import limits
from bundles.models import BundleFile, Content, GitStatus, Omission
from bundles.refs import Span, merge_spans
from bundles.selectors.files import file_facts
from bundles.services.contents import Screened, hash_of, known_contents, mark_uploads_used, screen, store_contents
from hcom_cli.shared.wire.files import ManifestJSON
from messaging.callers import Caller
from messaging.lib.errors import Refused
from messaging.secrets.files import is_secret_file


class Snapshot:
    """A file as its author's machine saw it. Its text is `data`, or else an upload with the row's `sha256`.

    `facts` are columns of the row. `omitted` among them is a reason that only that machine can know.
    """

    def __init__(
        self,
        path: str,
        *,
        ignored: bool = False,
        binary: bool = False,
        diff_sha256: str = "",
        data: bytes | None = None,
        diff: bytes | None = None,
        **facts: Any,
    ) -> None:
        row = BundleFile(path=path, **facts)
        self.row, self.data, self.diff = row, data, diff
        self.diff_sha256 = hash_of(diff) if diff else diff_sha256
        row.given = row.given or path
        for first, last in row.line_ranges:
            if not 1 <= first <= last:
                raise Refused("bad_ref", f"Bad file ref '{row.given}:{first}-{last}'.", "Lines run upwards from 1.")
        row.line_ranges = [list(span) for span in merge_spans(Span(*lines) for lines in row.line_ranges)]
        if data is not None:
            unended_lines = 1 if data and not data.endswith(b"\n") else 0
            row.size, row.lines = len(data), data.count(b"\n") + unended_lines
            row.sha256, row.lf_sha256 = hash_of(data), hash_of(data.replace(b"\r\n", b"\n"))
        is_secret = is_secret_file(path) or is_secret_file(row.given)
        was_deleted = row.size is None and row.git_status == GitStatus.DELETED
        is_private = is_secret or ignored or row.omitted not in ("", Omission.ABSENT)
        reasons = {
            Omission.ABSENT: row.size is None and row.omitted != Omission.SPARSE,
            Omission.SECRET: is_secret,
            Omission.IGNORED: ignored,
            Omission.BINARY: binary,
            Omission.OVERSIZED: (row.size or 0) > limits.FILE_BYTES,
        }
        row.omitted = next((reason for reason, applies in reasons.items() if applies), row.omitted)
        # A deleted file has no text, but its diff shows all that it held.
        self.may_hold_diff = not row.omitted or (was_deleted and not is_private)

    def frozen(self, text: Screened | None, diff: Screened | None) -> BundleFile:
        """A new row, which lacks only its bundle. `text` and `diff` are None if they were not sent."""
        row = BundleFile(**file_facts(self.row))
        if text and not row.omitted:
            row.content, row.masked = text.content, row.masked + text.masked
            row.omitted = "" if text.content else Omission.REDACTED if text.is_redacted else Omission.BINARY
        elif not row.omitted:
            row.omitted = Omission.UNSENT
        if row.omitted == Omission.REDACTED:
            row.sha256 = row.lf_sha256 = ""
        elif diff and self.may_hold_diff and row.omitted != Omission.BINARY:
            row.diff = diff.content
        return row


def check_snapshots(snapshots: list[Snapshot]) -> None:
    rows = [snapshot.row for snapshot in snapshots]
    limits.check_count(len(rows), limits.FILES, "files")
    limits.check_bytes(sum(row.size or 0 for row in rows if not row.omitted))
    paths: set[str] = set()
    for row in rows:
        if row.path in paths:
            raise Refused("bad_ref", f"There are two snapshots of {row.path}.")
        paths.add(row.path)


def judge_manifest(snapshots: list[Snapshot]) -> ManifestJSON:
    """Which files' texts and diffs the client should send. The others never leave its machine."""
    return {
        "wanted": [snapshot.row.path for snapshot in snapshots if snapshot.may_hold_diff],
        "largest_bytes": limits.FILE_BYTES,
        "not_saved": {one.row.path: str(Omission(one.row.omitted).label) for one in snapshots if one.row.omitted},
    }


def screen_inline(snapshots: list[Snapshot]) -> dict[str, Screened]:
    """Mask the texts and diffs that came in the request itself. Slow, so it is done before the write lock is taken."""
    screened = {}
    for snapshot in snapshots:
        if snapshot.data is not None and not snapshot.row.omitted:
            screened[snapshot.row.sha256] = screen(snapshot.data)
        if snapshot.diff and snapshot.may_hold_diff and len(snapshot.diff) <= limits.FILE_BYTES:
            screened[snapshot.diff_sha256] = screen(snapshot.diff)
    return screened


@dataclass
class FrozenFiles:
    rows: list[BundleFile] = field(default_factory=list)
    size: int = 0
    warnings: list[str] = field(default_factory=list)


def freeze_files(
    caller: Caller, snapshots: list[Snapshot], inline: dict[str, Screened], in_tree: Collection[str] = ()
) -> FrozenFiles:
    """Store the contents, and return rows that still lack their bundle. Call inside `writing()`.

    Whether the paths `in_tree` travel is for the working tree's warnings to say.
    """
    hashes = {one.row.sha256 for one in snapshots if not one.row.omitted}
    hashes |= {one.diff_sha256 for one in snapshots if one.may_hold_diff}
    known = known_contents(caller, hashes) | inline
    frozen = FrozenFiles()
    held: dict[str, Content | None] = {}
    for snapshot in snapshots:
        diff = known.get(snapshot.diff_sha256)
        row = snapshot.frozen(known.get(snapshot.row.sha256), diff)
        contents = {sha256: one for sha256, one in ((row.sha256, row.content), (snapshot.diff_sha256, row.diff)) if one}
        frozen.rows.append(row)
        frozen.size += sum(one.size for one in contents.values())
        if row.content or row.diff or row.path not in in_tree:
            frozen.warnings += _warnings(snapshot, row, diff if diff and row.diff else Screened(None))
        held |= contents
    limits.check_bytes(frozen.size)
    store_contents(held.values())
    mark_uploads_used(held)
    return frozen


def _warnings(snapshot: Snapshot, row: BundleFile, diff: Screened) -> list[str]:
    warnings = []
    if row.omitted == Omission.ABSENT and row.git_status != GitStatus.DELETED:
        warnings.append(f"File not found: {row.given}")
    elif row.omitted not in ("", Omission.ABSENT):
        warnings.append(f"{row.path} goes in as metadata only: {Omission(row.omitted).label}.")
    if row.git_status == GitStatus.CONFLICTED:
        warnings.append(f"{row.path} has an unresolved merge conflict.")
    if row.masked or diff.masked:
        count, place = (row.masked, row.path) if row.masked else (diff.masked, f"the diff of {row.path}")
        warnings.append(f"Masked {count} credential{'s' if count > 1 else ''} in {place}.")
    if snapshot.diff_sha256 and snapshot.may_hold_diff and not row.diff and row.omitted in ("", Omission.ABSENT):
        warnings.append(f"The diff of {row.path} is left out: it is too large, or not text.")
    if row.content and row.line_ranges and row.line_ranges[-1][0] > row.lines:
        warnings.append(f"Lines not found: {row.path} has only {row.lines}.")
    return warnings
