"""A page of a list, found by its neighbour's key and with no count, so that it costs the same anywhere in the list."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.http import HttpRequest, QueryDict

from messaging.lib.errors import Refused

PARAMETERS = ("before", "after", "keep")
ROWS = 30
# How many times its usual size a live page may grow to, to keep the rows that are being read.
_MOST_GROWTH = 2
_NEARBY = 2


class Window(NamedTuple):
    """The keys of one page's rows, newest first, and the links to the pages beside it."""

    keys: list[int]
    older: str | None
    newer: str | None


def number_in(given: QueryDict, name: str) -> int | None:
    typed = given.get(name, "")
    if typed and not (typed.isascii() and typed.isdecimal() and len(typed) <= 18):
        raise Refused("bad_filter", f"{name} must be a whole number.")
    return int(typed) if typed else None


def filters_in(request: HttpRequest) -> QueryDict:
    """The query less its place in the list: filtered by that too, a list would seem to have no other page."""
    query = request.GET.copy()
    for name in PARAMETERS:
        query.pop(name, None)
    return query


def link_with(request: HttpRequest, name: str, value: object) -> str:
    query = filters_in(request)
    query[name] = str(value)
    return f"?{query.urlencode()}"


def window(
    request: HttpRequest, *lists: tuple[QuerySet[Any, Any], str], size: int = ROWS, from_oldest: bool = False
) -> Window:
    """Each list is rows and the name of their key. Several lists are merged. `keep` is the oldest key to show."""
    before, after, keep = (number_in(request.GET, name) for name in PARAMETERS)
    if keep:
        after, size = keep - 1, size * _MOST_GROWTH
    if from_oldest and before is None:
        after = after or 0
    if after is None:
        keys = _nearest_keys(lists, before, size + 1, upwards=False)
        has_older, keys = len(keys) > size, keys[:size]
        has_newer = before is not None and bool(_nearest_keys(lists, before - 1, 1, upwards=True))
    else:
        keys = _nearest_keys(lists, after, size + 1, upwards=True)
        has_newer, keys = len(keys) > size, keys[:size][::-1]
        has_older = bool(_nearest_keys(lists, after + 1, 1, upwards=False))
    return Window(
        keys,
        link_with(request, "before", keys[-1] if keys else (after or 0) + 1) if has_older else None,
        link_with(request, "after", keys[0] if keys else max((before or 0) - 1, 0)) if has_newer else None,
    )


def _nearest_keys(
    lists: Sequence[tuple[QuerySet[Any, Any], str]], beyond: int | None, count: int, upwards: bool
) -> list[int]:
    keys: set[int] = set()
    for rows, key in lists:
        if beyond is not None:
            rows = rows.filter(**{f"{key}__{'gt' if upwards else 'lt'}": beyond})
        keys.update(rows.order_by(key if upwards else f"-{key}").values_list(key, flat=True)[:count])
    return sorted(keys, reverse=not upwards)[:count]


class Part(NamedTuple):
    """A numbered part of a list whose length is known, such as a bundle's files."""

    start: int
    end: int
    total: int
    previous: str | None
    next: str | None
    # For a way to any part: the parameter, the others to keep, and the numbers and links of some parts. None is a gap.
    name: str
    kept: list[tuple[str, Any]]
    numbered: list[tuple[int, str] | None]
    number: int

    @property
    def items(self) -> slice:
        return slice(self.start, self.end)


def part(request: HttpRequest, name: str, total: int, size: int, default: int = 1) -> Part:
    """The parameter `name` gives an item, counting from 1, and the part is the one that holds it."""
    last = max(total - 1, 0) // size + 1
    number = min(((number_in(request.GET, name) or default or 1) - 1) // size + 1, last)

    def link(to: int) -> str:
        return f"{link_with(request, name, (to - 1) * size + 1)}#{name}"

    numbered: list[tuple[int, str] | None] = []
    shown = sorted(one for one in {1, last, *range(number - _NEARBY, number + _NEARBY + 1)} if 1 <= one <= last)
    for before, one in pairwise([0, *shown]):
        numbered += [None, (one, link(one))] if one > before + 1 else [(one, link(one))]
    kept = [(key, value) for key, value in filters_in(request).items() if key != name]
    previous, following = (link(one) if 1 <= one <= last else None for one in (number - 1, number + 1))
    return Part(
        (number - 1) * size, min(number * size, total), total, previous, following, name, kept, numbered, number
    )
