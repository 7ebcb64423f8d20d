"""Picking, from thousands of stored filters, the few that are worth running on some new events.

The sieve only rules out: whether an event matches is for `EventFilter` alone to say. Each value of a filter has clues,
one of which a matching event must show. A filter that is not in `_CLUES` rules nothing out, so it is right but slow.
"""

import operator
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.http import QueryDict

from messaging.callers import BIGBOSS
from messaging.filters import EventFilter
from messaging.lib.statements import Prepared
from messaging.models import Delivery, Event
from messaging.selectors.agents import split_address

# A clue's kind, and its value.
Clue = tuple[str, Any]


def _as(kind: str) -> Callable[[Any], list[Clue]]:
    return lambda value: [(kind, value)]


def _named(*kinds: str) -> Callable[[str], list[Clue]]:
    return lambda typed: [(kind, split_address(typed.lower())) for kind in kinds]


def _in_text(pattern: str) -> list[Clue]:
    return [("text", max(re.split(r"[*?]", pattern.removeprefix("./")), key=len).casefold())]


_CLUES: dict[str, Callable[[Any], list[Clue]]] = {
    **{name: _as(name) for name in ("id", "type", "thread", "intent", "reply_to", "status")},
    **{name: _as(name) for name in ("after", "before", "since", "until")},
    **dict.fromkeys(("context", "cmd", "file"), _in_text),
    "action": _as("status"),
    "project": lambda name: [("project", name.lower())],
    "agent": _named("by"),
    "from": _named("by"),
    "mention": _named("to"),
    "participant": _named("by", "to"),
}


class _Row(NamedTuple):
    id: int
    type: str
    thread: str | None
    intent: str | None
    reply_to: int | None
    status: str
    project: str | None
    # The fields above are clues as they stand, under their own names.
    timestamp: Any
    actor: str
    device_id: str | None
    context: str
    detail: str


@Prepared
def _traits(after: Any, last: Any) -> QuerySet[Event, Any]:
    columns = ("id", "type", "thread__name", "message__intent", "message__reply_to", "status", "project__name")
    return Event.objects.filter(id__gt=after, id__lte=last).values_list(
        *columns, "timestamp", "actor", "device", "context", "detail"
    )


@Prepared
def _addressees(after: Any, last: Any) -> QuerySet[Delivery, Any]:
    return Delivery.objects.filter(message__gt=after, message__lte=last).values_list("agent__name", "agent__device")


class Sieve:
    def __init__(self, queries: Iterable[str]) -> None:
        """Takes the query strings of `EventFilter`, which have been checked."""
        self._needs = {query: _needs_of(query) for query in queries}
        uses = Counter(clue for needs in self._needs.values() for clues in needs for clue in clues)
        self._clues_by_kind: defaultdict[str, list[Clue]] = defaultdict(list)
        for clue in uses:
            self._clues_by_kind[clue[0]].append(clue)
        self._without_clues = {query for query, needs in self._needs.items() if not needs}
        # Each query is filed under its rarest filter, so a common one such as type=message calls up few.
        self._filed: defaultdict[Clue, list[str]] = defaultdict(list)
        for query, needs in self._needs.items():
            for clue in min(needs, key=lambda clues: sum(uses[clue] for clue in clues), default=()):
                self._filed[clue].append(query)

    def worth_running(self, after: int, last: int) -> set[str]:
        """Every query that matches an event above `after` and up to `last`, and maybe some others."""
        if not (rows := [_Row(*row) for row in _traits.rows(after, last)]):
            return set()
        shown = {clue for row in rows for clue in zip(_Row._fields, row[:7], strict=False)}
        shown |= _spellings("by", {(row.actor, row.device_id) for row in rows})
        if self._clues_by_kind["to"]:
            shown |= _spellings("to", {(name or BIGBOSS, device) for name, device in _addressees.rows(after, last)})
        shown.update(self._compared_clues(rows))
        called_up = {query for clue in shown for query in self._filed.get(clue, ())}
        return self._without_clues | {
            query for query in called_up if not any(map(shown.isdisjoint, self._needs[query]))
        }

    def _compared_clues(self, rows: Sequence[_Row]) -> list[Clue]:
        """Those that hold by a comparison, and so cannot be looked up."""
        ids, times = [row.id for row in rows], [row.timestamp for row in rows]
        text = "\n".join({text for row in rows for text in (row.context, row.detail)}).casefold()
        tests: list[tuple[str, Callable[[Any, Any], bool], Any]] = [
            ("text", operator.contains, text),
            ("after", operator.gt, max(ids)),
            ("before", operator.lt, min(ids)),
            ("since", operator.ge, max(times)),
            ("until", operator.lt, min(times)),
        ]
        return [clue for kind, holds, seen in tests for clue in self._clues_by_kind[kind] if holds(seen, clue[1])]


@lru_cache(maxsize=20_000)
def _needs_of(query: str) -> list[frozenset[Clue]]:
    """For each filter of the query, the clues of all its values."""
    given, needs = QueryDict(query), []
    for name in given.keys() & _CLUES.keys():
        field = EventFilter.base_filters[name].field
        if value := field.clean(field.widget.value_from_datadict(given, {}, name)):
            values = value if isinstance(value, list) else [value]
            needs.append(frozenset(clue for one in values for clue in _CLUES[name](one)))
    return needs


def _spellings(kind: str, people: Iterable[tuple[str, str | None]]) -> set[Clue]:
    """A name may be typed without its tag, and without its device."""
    return {
        (kind, (name.lower().split("-", dropped)[-1], device))
        for name, device_id in people
        for dropped in range(name.count("-") + 1)
        for device in ("", device_id)
    }
