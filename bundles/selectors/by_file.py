"""Finding what bundles hold of a file, by the indexes on its name."""

import posixpath
from collections.abc import Collection
from typing import TypeVar

from django.db.models import Q, QuerySet
from django.db.models.functions import Right
from django.db.models.lookups import Exact

from bundles.models import FILE_NAME, BundleChange, BundleFile, Omission
from messaging.lib.id_filters import IdColumn, id_in

Row = TypeVar("Row", BundleFile, BundleChange)


def own_changes() -> QuerySet[BundleChange]:
    """The rows of working trees that are their authors' work."""
    return BundleChange.objects.filter(is_base=False).exclude(omitted__in=[Omission.OLDER, Omission.TOO_MANY])


def named_as(rows: QuerySet[Row], paths: Collection[str]) -> QuerySet[Row]:
    """The rows whose last part is that of one of the paths."""
    return rows.alias(name=FILE_NAME).filter(name__in={posixpath.basename(path) for path in paths})


def holding_file(typed: str) -> Q:
    """The condition that a bundle has this file, or changes it in its working tree.

    `typed` is a path or the end of one, so it may be relative to any folder of a checkout. An absolute path also
    finds the paths that it ends with.
    """
    parts = [part for part in posixpath.normpath(typed).split("/") if part not in ("", "..")]
    path = "/".join(parts)
    is_it = Q(path=path) | Q(Exact(Right("path", len(path) + 1), f"/{path}"))
    if typed.startswith("/"):
        is_it |= Q(path__in=["/".join(parts[start:]) for start in range(len(parts))])
    files, changes = named_as(BundleFile.objects.all(), [path]), named_as(own_changes(), [path])
    return id_in(IdColumn(files.filter(is_it), "bundle"), IdColumn(changes.filter(is_it), "bundle"))
