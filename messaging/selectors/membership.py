"""Narrowing an ordered list to the rows that another table names, at the cost of a page and not of the history.

A database that gathers all the named ids first is slow when they are many, and one that walks the list and tests each
row is slow when they are few. SQLite cannot tell which case it has, so we look and tell it.
"""

from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet

_FEW = 500


class Named(NamedTuple):
    """The ids in one column of some rows."""

    rows: QuerySet[Any, Any]
    column: str = "id"


def are_few(rows: QuerySet[Any, Any]) -> bool:
    return not rows.values_list("pk")[_FEW : _FEW + 1]


def among(*groups: Named, in_id_order: bool = False) -> Q:
    """With `in_id_order`, a walk also skips the stretches before the first id and after the last."""
    if all(are_few(rows) for rows, _ in groups):
        return Q(*(Q(pk__in=rows.values(column)) for rows, column in groups), _connector=Q.OR)
    is_named = Q(*(Exists(rows.filter(**{column: OuterRef("pk")})) for rows, column in groups), _connector=Q.OR)
    if not in_id_order:
        return is_named
    ends = [
        end
        for rows, column in groups
        for order in (column, f"-{column}")
        for end in rows.order_by(order).values_list(column, flat=True)[:1]
    ]
    return Q(pk__range=(min(ends), max(ends))) & is_named
