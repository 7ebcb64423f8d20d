"""Cursor paging. The cursor is the last row's key, so a page costs the same anywhere in a list."""

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet, Subquery
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

from messaging import limits

PAGING_PARAMETERS = ("cursor", "limit", "order")


class PageQuery(serializers.Serializer[Any]):
    cursor = serializers.IntegerField(
        required=False, min_value=0, max_value=limits.LARGEST_ID, help_text="From `next`."
    )
    limit = serializers.IntegerField(default=limits.PAGE_ROWS, min_value=1, max_value=limits.LARGEST_PAGE_ROWS)
    order = serializers.ChoiceField(["asc", "desc"], required=False)


class Page(NamedTuple):
    rows: list[Any]
    next: str | None

    def showing(self, results: Sequence[Any]) -> dict[str, Any]:
        return {"results": results, "next": self.next}


def next_url(request: Request, cursor: int | str) -> str:
    """At the host that the caller used. A token's call may use any, which `build_absolute_uri` would refuse."""
    host = request.META.get("HTTP_HOST") or request.get_host()
    return replace_query_param(f"{request.scheme}://{host}{request.get_full_path()}", "cursor", cursor)


def paginate(
    request: Request,
    rows: QuerySet[Any, Any],
    query: dict[str, Any],
    *,
    key: str = "id",
    order: str = "asc",
    sorted_by: str | None = None,
    key_of: Callable[[Any], int] | None = None,
    size_of: Callable[[Any], int] = lambda row: 0,
) -> Page:
    """`query` is a parsed `PageQuery`, `key` a unique whole-number column, and `order` the list's usual one.

    With `sorted_by`, rows are in that column's order, and `key` only breaks ties.
    """
    sign, past = ("-", "lt") if query.get("order", order) == "desc" else ("", "gt")
    if "cursor" in query:
        beyond = Q(**{f"{key}__{past}": query["cursor"]})
        if sorted_by:
            mark = Subquery(rows.model.objects.filter(**{key: query["cursor"]}).values(sorted_by))
            beyond = Q(**{f"{sorted_by}__{past}e": mark}) & (beyond | Q(**{f"{sorted_by}__{past}": mark}))
        rows = rows.filter(beyond)
    rows = rows.order_by(*(sign + column for column in (sorted_by, key) if column))
    page, has_more = first_rows(rows, query["limit"], size_of)
    return Page(page, next_url(request, (key_of or attrgetter(key))(page[-1])) if has_more else None)


def first_rows(rows: QuerySet[Any, Any], limit: int, size_of: Callable[[Any], int]) -> tuple[list[Any], bool]:
    """As many as a page holds, and whether there are more."""
    page: list[Any] = []
    size = 0
    for row in rows[: limit + 1].iterator(chunk_size=101):
        if len(page) == limit or size >= limits.PAGE_TEXT:
            return page, True
        page.append(row)
        size += size_of(row)
    return page, False
