"""Narrowing an ordered list to the rows that another table names, at the cost of a page and not of the history.

A database that gathers all those ids first is slow when they are many, and one that walks the list and tests each
row is slow when they are few. Its planner often cannot tell which case it has, so we look and tell it.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.db.models.lookups import IsNull

_FEW = 300


class IdColumn(NamedTuple):
    """The ids in one column of some rows."""

    rows: QuerySet[Any, Any]
    column: str = "id"


def few_ids(source: IdColumn) -> list[int] | None:
    """None if the ids are many."""
    ids = list(source.rows.values_list(source.column, flat=True)[: _FEW + 1])
    return ids if len(ids) <= _FEW else None


def id_in(*sources: IdColumn, in_id_order: bool = False) -> Q:
    """The condition that a row's id is in one of the sources.

    With `in_id_order`, a walk of the list also skips the rows before the first id and after the last.
    """
    gathered: list[int] = []
    for source in sources:
        if (ids := few_ids(source)) is None:
            return _tested_row_by_row(sources, in_id_order)
        gathered += ids
    return Q(pk__in=gathered)


def _tested_row_by_row(sources: Sequence[IdColumn], in_id_order: bool) -> Q:
    # A value for each row, since PostgreSQL would answer EXISTS OR EXISTS by gathering all the ids after all.
    tests = (
        IsNull(Subquery(rows.filter(**{column: OuterRef("pk")}).values(column)[:1]), False) for rows, column in sources
    )
    is_listed = Q(*tests, _connector=Q.OR)
    if not in_id_order:
        return is_listed
    ends = [
        end
        for rows, column in sources
        for order in (column, f"-{column}")
        for end in rows.order_by(order).values_list(column, flat=True)[:1]
    ]
    return Q(pk__range=(min(ends), max(ends))) & is_listed
