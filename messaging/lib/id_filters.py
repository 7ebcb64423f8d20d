"""Narrowing an ordered list to the rows that another table names, at the cost of a page and not of the history.

A database that gathers all the named ids first is slow when they are many, and one that walks the list and tests each
row is slow when they are few. Its planner often cannot tell which case it has, so we look and tell it.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.db.models.lookups import IsNull

_FEW = 300


class Named(NamedTuple):
    """The ids in one column of some rows."""

    rows: QuerySet[Any, Any]
    column: str = "id"


def few_ids(named: Named) -> list[int] | None:
    """None if they are many."""
    ids = list(named.rows.values_list(named.column, flat=True)[: _FEW + 1])
    return ids if len(ids) <= _FEW else None


def among(*groups: Named, in_id_order: bool = False) -> Q:
    """With `in_id_order`, a walk also skips the stretches before the first id and after the last."""
    gathered: list[int] = []
    for group in groups:
        if (ids := few_ids(group)) is None:
            return _tested_row_by_row(groups, in_id_order)
        gathered += ids
    return Q(pk__in=gathered)


def _tested_row_by_row(groups: Sequence[Named], in_id_order: bool) -> Q:
    # A value for each row, since PostgreSQL would answer EXISTS OR EXISTS by gathering all the ids after all.
    tests = (
        IsNull(Subquery(rows.filter(**{column: OuterRef("pk")}).values(column)[:1]), False) for rows, column in groups
    )
    is_named = Q(*tests, _connector=Q.OR)
    if not in_id_order:
        return is_named
    ends = [
        end
        for rows, column in groups
        for order in (column, f"-{column}")
        for end in rows.order_by(order).values_list(column, flat=True)[:1]
    ]
    return Q(pk__range=(min(ends), max(ends))) & is_named
