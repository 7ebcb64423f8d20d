"""The rules on files: which may be saved, and what a bundle keeps of each."""

from dataclasses import dataclass, field
from datetime import datetime

from bundles import limits
from bundles.models import BundleFile, Content, GitStatus, Omission
from bundles.refs import Span, merge_spans
from bundles.services.contents import Screened, hash_of, known_contents, mark_uploads_used, screen, store_contents
from hcom_cli.shared.wire.files import ManifestJSON
from messaging.callers import Caller
from messaging.lib.errors import Refused
from messaging.secrets.masking import is_secret_file


@dataclass
class Snapshot:
    """A file as its author's machine saw it. Its text is `data`, or else an upload with this `sha256`."""

    path: str
    given: str = ""
    line_ranges: list[list[int]] = field(default_factory=list)
    size: int | None = None
    lines: int = 0
    modified_at: datetime | None = None
    executable: bool = False
    git_status: str = ""
    ignored: bool = False
    binary: bool = False
    sha256: str = ""
    lf_sha256: str = ""
    diff_sha256: str = ""
    data: bytes | None = None
    diff: bytes | None = None

    def __post_init__(self) -> None:
        self.given = self.given or self.path
        for first, last in self.line_ranges:
            if not 1 <= first <= last:
                raise Refused("bad_ref", f"Bad file ref '{self.given}:{first}-{last}'.", "Lines run upwards from 1.")
        self.line_ranges = [list(span) for span in merge_spans(Span(*lines) for lines in self.line_ranges)]
        if (data := self.data) is not None:
            self.size, self.lines = len(data), data.count(b"\n") + (data[-1:] not in b"\n")
            self.sha256, self.lf_sha256 = hash_of(data), hash_of(data.replace(b"\r\n", b"\n"))
        if self.diff:
            self.diff_sha256 = hash_of(self.diff)

    @property
    def omission(self) -> str:
        """Why its text stays out, as far as can be told without seeing it."""
        reasons = {
            Omission.ABSENT: self.size is None,
            Omission.SECRET: self.is_secret,
            Omission.IGNORED: self.ignored,
            Omission.BINARY: self.binary,
            Omission.OVERSIZED: (self.size or 0) > limits.FILE_BYTES,
        }
        return next((reason for reason, applies in reasons.items() if applies), "")

    @property
    def is_secret(self) -> bool:
        return is_secret_file(self.path) or is_secret_file(self.given)

    @property
    def may_hold_diff(self) -> bool:
        """A deleted file has no text, but its diff shows all that it held."""
        was_deleted = self.size is None and self.git_status == GitStatus.DELETED
        return not self.omission or (was_deleted and not (self.is_secret or self.ignored))


def check_snapshots(snapshots: list[Snapshot]) -> None:
    limits.check_count(len(snapshots), limits.FILES, "files")
    limits.check_bytes(sum(snapshot.size or 0 for snapshot in snapshots if not snapshot.omission))
    paths: set[str] = set()
    for snapshot in snapshots:
        if snapshot.path in paths:
            raise Refused("bad_ref", f"There are two snapshots of {snapshot.path}.")
        paths.add(snapshot.path)


def judge_manifest(snapshots: list[Snapshot]) -> ManifestJSON:
    """Which files' texts and diffs the client should send. The others never leave its machine."""
    return {
        "wanted": [snapshot.path for snapshot in snapshots if snapshot.may_hold_diff],
        "largest_bytes": limits.FILE_BYTES,
        "not_saved": {one.path: str(Omission(one.omission).label) for one in snapshots if one.omission},
    }


def screen_inline(snapshots: list[Snapshot]) -> dict[str, Screened]:
    """Mask the texts and diffs that came in the request itself. Slow, so it is done before the write lock is taken."""
    screened = {}
    for snapshot in snapshots:
        if snapshot.data is not None and not snapshot.omission:
            screened[snapshot.sha256] = screen(snapshot.data)
        if snapshot.diff and snapshot.may_hold_diff and len(snapshot.diff) <= limits.FILE_BYTES:
            screened[snapshot.diff_sha256] = screen(snapshot.diff)
    return screened


@dataclass
class FrozenFiles:
    rows: list[BundleFile] = field(default_factory=list)
    size: int = 0
    warnings: list[str] = field(default_factory=list)


def freeze_files(caller: Caller, snapshots: list[Snapshot], inline: dict[str, Screened]) -> FrozenFiles:
    """Store the contents, and return rows that still lack their bundle. Call inside `writing()`."""
    hashes = {one.sha256 for one in snapshots if not one.omission}
    hashes |= {one.diff_sha256 for one in snapshots if one.may_hold_diff}
    known = known_contents(caller, hashes) | inline
    frozen = FrozenFiles()
    held: dict[str, Content | None] = {}
    for snapshot in snapshots:
        text = None if snapshot.omission else known.get(snapshot.sha256)
        content = text.content if text else None
        omitted = snapshot.omission or ("" if content else Omission.BINARY if text else Omission.UNSENT)
        has_diff = snapshot.may_hold_diff and omitted != Omission.BINARY
        diff = known.get(snapshot.diff_sha256, Screened(None)) if has_diff else Screened(None)
        frozen.rows.append(file_row(snapshot, content, diff.content, omitted, text.masked if text else 0))
        frozen.size += sum(one.size for one in (content, diff.content) if one)
        frozen.warnings += _warnings(snapshot, frozen.rows[-1], diff)
        held |= {
            sha256: one for sha256, one in ((snapshot.sha256, content), (snapshot.diff_sha256, diff.content)) if one
        }
    limits.check_bytes(frozen.size)
    store_contents(held.values())
    mark_uploads_used(held)
    return frozen


def file_row(
    snapshot: Snapshot, content: Content | None, diff: Content | None, omitted: str, masked: int
) -> BundleFile:
    copied = ("path", "given", "line_ranges", "size", "lines", "modified_at", "executable", "git_status")
    fields = {name: getattr(snapshot, name) for name in (*copied, "sha256", "lf_sha256")}
    return BundleFile(**fields, content=content, diff=diff, omitted=omitted, masked=masked)


def _warnings(snapshot: Snapshot, row: BundleFile, diff: Screened) -> list[str]:
    warnings = []
    if row.omitted == Omission.ABSENT and row.git_status != GitStatus.DELETED:
        warnings.append(f"File not found: {row.given}")
    elif row.omitted not in ("", Omission.ABSENT):
        warnings.append(f"{row.path} goes in as metadata only: {Omission(row.omitted).label}.")
    if row.masked or diff.masked:
        count, place = (row.masked, row.path) if row.masked else (diff.masked, f"the diff of {row.path}")
        warnings.append(f"Masked {count} credential{'s' if count > 1 else ''} in {place}.")
    if snapshot.diff_sha256 and snapshot.may_hold_diff and not row.diff and row.omitted != Omission.BINARY:
        warnings.append(f"The diff of {row.path} is left out: it is too large, or not text.")
    if row.content and row.line_ranges and row.line_ranges[-1][0] > row.lines:
        warnings.append(f"Lines not found: {row.path} has only {row.lines}.")
    return warnings
