"""The version of each file that a bundle holds: its saved copy, or else what its working tree made of it."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from django.db.models import F, Max, Q, QuerySet

from bundles.models import Bundle, BundleChange, BundleFile, Omission
from bundles.selectors.bundles import chain_of
from bundles.selectors.by_file import named_as, own_changes

# The columns below and `saved_size`. `size` is None if the file was not there. Only a working tree's have a `mode`.
Version = dict[str, Any]
ByPath = dict[str, Version]

_COLUMNS = ("id", "bundle_id", "path", "size", "sha256", "omitted", "content_id")


def tree_versions(rows: QuerySet[BundleChange]) -> list[Version]:
    versions: list[Any] = list(
        rows.order_by("id").values(
            *_COLUMNS, "commit_id", "mode", "blob", "masked", "untracked", saved_size=F("content__size")
        )
    )
    for version in versions:
        version |= {"lf_sha256": "", "size": version["size"] if version["mode"] else None}
    return versions


def versions_in(bundle_ids: Collection[str], path: str | None = None) -> defaultdict[str, ByPath]:
    """By bundle id."""
    files, changes = BundleFile.objects.filter(bundle__in=bundle_ids), own_changes().filter(bundle__in=bundle_ids)
    if path is not None:
        files, changes = files.filter(path=path), named_as(changes, [path]).filter(path=path)
    return _by_bundle(files, changes)


def last_held(bundle_id: str | None, paths: Collection[str]) -> ByPath:
    """Each path's version in the latest bundle of this one's lineage that has it. A redacted one does not count."""
    if not (bundle_id and paths):
        return {}
    lineage = list(chain_of(Bundle(pk=bundle_id)).values_list("pk", flat=True))
    is_wanted = Q(bundle__in=lineage, path__in=paths) & ~Q(omitted=Omission.REDACTED)
    # A bundle is stored after its parent, so a later step has the higher ids.
    tables: list[QuerySet[Any, Any]] = [BundleFile.objects.all(), own_changes()]
    files, changes = (rows.filter(is_wanted).values("path").annotate(last=Max("id")).values("last") for rows in tables)
    found = _by_bundle(BundleFile.objects.filter(pk__in=files), BundleChange.objects.filter(pk__in=changes))
    return {path: version for step in reversed(lineage) for path, version in found[step].items()}


def _by_bundle(files: QuerySet[BundleFile], changes: QuerySet[BundleChange]) -> defaultdict[str, ByPath]:
    saved: QuerySet[Any, Any] = files.values(*_COLUMNS, "lf_sha256", saved_size=F("content__size"))
    by_bundle: defaultdict[str, ByPath] = defaultdict(dict)
    for version in (*tree_versions(changes), *saved):
        by_bundle[version["bundle_id"]][version["path"]] = version
    return by_bundle
