"""A bundle's files: what is known of each, and their saved copies."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import cast

from bundles.models import Bundle, BundleFile, Content, Omission
from hcom_cli.shared.wire.files import FILE_FACTS, ChangeJSON, FileFactsJSON, FileJSON
from messaging.lib.errors import Refused


def files_of(bundles: Sequence[Bundle]) -> defaultdict[str, list[FileJSON]]:
    files = defaultdict(list)
    for file in BundleFile.objects.filter(bundle__in=bundles).order_by("id"):
        files[file.bundle_id].append(present_file(file))
    return files


def file_facts(file: BundleFile) -> FileFactsJSON:
    return cast("FileFactsJSON", {name: getattr(file, name) for name in FILE_FACTS})


def present_file(file: BundleFile) -> FileJSON:
    return {
        **file_facts(file),  # type: ignore[typeddict-item]  # The keys that it misses are not required.
        "saved": file.content_id is not None,
        "saved_sha256": file.content_id,
        "diff_sha256": file.diff_id,
        "note": str(Omission(file.omitted).label) if file.omitted else "",
    }


def read_contents(hashes: Iterable[str]) -> Iterable[tuple[str, bytes]]:
    """One at a time. Never pass a hash that a caller gave: only one that was found in a bundle."""
    rows = Content.objects.filter(pk__in=set(hashes)).values_list("pk", "data").iterator(chunk_size=20)
    return ((sha256, bytes(data)) for sha256, data in rows)


def saved_copies(bundle: Bundle, paths: Sequence[str], *, diff: bool = False) -> list[bytes]:
    """The saved bytes of these files, or their uncommitted diffs. A path may also be as its author gave it."""
    files = list(bundle.files.all())
    by_name = {file.given: file for file in files} | {file.path: file for file in files}
    hashes = [_saved_hash(bundle, path, by_name.get(path), diff) for path in paths]
    contents = dict(read_contents(hashes))
    return [contents[sha256] for sha256 in hashes]


def _saved_hash(bundle: Bundle, path: str, file: BundleFile | None, diff: bool) -> str:
    if file is None:
        hint = f"`hcom bundle cat {bundle.pk} --part files` lists them."
        raise Refused("unknown_file", f"{bundle.pk} has no file {path[:200]!r}.", hint, 404)
    if sha256 := file.diff_id if diff else file.content_id:
        return sha256
    lack = "uncommitted diff of {}." if diff else f"saved copy of {{}}: {Omission(file.omitted).label}."
    raise Refused("not_saved", f"{bundle.pk} has no {lack.format(file.path)}", status=404)


def compare_files(old: Bundle, new: Bundle) -> list[ChangeJSON]:
    """Each path's state: only_in_old, only_in_new, added, removed, changed, unchanged, or unknown (no hash)."""
    files = files_of([old, new])
    before, after = ({file["path"]: file for file in files[one.pk]} for one in (old, new))
    return [{"path": path, "state": file_change(before.get(path), after.get(path))} for path in before | after]


def file_change(before: FileJSON | None, after: FileJSON | None) -> str:
    if not before or not after:
        return "only_in_old" if before else "only_in_new"
    if before["size"] is None or after["size"] is None:
        return "unchanged" if before["size"] == after["size"] else "added" if before["size"] is None else "removed"
    if not (before["sha256"] and after["sha256"]):
        return "unknown"
    same_text = before["lf_sha256"] == after["lf_sha256"] != "" and before["omitted"] != Omission.BINARY
    return "unchanged" if same_text or before["sha256"] == after["sha256"] else "changed"
