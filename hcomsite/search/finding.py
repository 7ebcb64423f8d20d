"""A search: the newest matches of every source, merged."""

import heapq
import re
from collections.abc import Collection, Sequence
from datetime import datetime
from itertools import islice
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.urls import reverse

from hcom_cli.shared.wire.search import HitJSON, PieceJSON
from hcomsite.search.excerpts import excerpt_of
from hcomsite.search.sources import SOURCES, Source
from messaging.callers import Caller, address
from messaging.lib.errors import Refused
from messaging.lib.search_index import matching_keys, words_of
from messaging.limits import LARGEST_ID
from messaging.models import ActorKind

PAGE_HITS = 20
# Where filters or rights may rule matches out, one page looks at this many. So a page may be short and not the last.
_MATCHES_EXAMINED = 1500
_CURSOR = re.compile(r"\.".join(["[0-9]{1,18}"] * len(SOURCES)))
_START = LARGEST_ID // 10


class Found(NamedTuple):
    hits: list[HitJSON]
    cursor: str | None


class _Match(NamedTuple):
    timestamp: datetime
    source: int
    key: int


class _Matches(NamedTuple):
    matches: list[_Match]
    # Where to go on once all these are shown; 0 if there are no more.
    rest_below: int


def search(
    caller: Caller,
    query: str,
    *,
    types: Collection[str] = (),
    agent: str = "",
    thread: str = "",
    project: str = "",
    cursor: str = "",
    limit: int = PAGE_HITS,
) -> Found:
    """What the caller may read that holds every word of the query, newest first."""
    if cursor and not _CURSOR.fullmatch(cursor):
        raise Refused("bad_filter", "The cursor is not one that a search gave.")
    if not (words := words_of(query)):
        return Found([], None)
    bounds = [int(bound) for bound in cursor.split(".")] if cursor else [_START] * len(SOURCES)
    per_source = [
        _matches_in(place, words, source.owners(caller, agent, thread, project), bounds[place], limit)
        if bounds[place] and (not types or source.type in types)
        else _Matches([], 0)
        for place, source in enumerate(SOURCES)
    ]
    shown = list(islice(heapq.merge(*(found.matches for found in per_source), reverse=True), limit))
    hits: dict[tuple[int, int], HitJSON] = {}
    for place, found in enumerate(per_source):
        keys = [match.key for match in shown if match.source == place]
        bounds[place] = found.rest_below if len(keys) == len(found.matches) else min(keys, default=bounds[place])
        hits |= {(place, key): hit for key, hit in _present(SOURCES[place], keys, words, caller).items()}
    # Several steps of one exchange may match. The earliest stands for it.
    distinct = {hit["page"]: hit for match in shown if (hit := hits.get((match.source, match.key)))}
    return Found(list(distinct.values()), ".".join(map(str, bounds)) if any(bounds) else None)


def _matches_in(place: int, words: Sequence[str], owners: QuerySet[Any] | None, below: int, limit: int) -> _Matches:
    source = SOURCES[place]
    if owners is not None and not (below := source.worth_reading_below(below, owners)):
        return _Matches([], 0)
    examined = limit + 1 if owners is None else _MATCHES_EXAMINED
    keys = matching_keys(source.index, words, below=below, limit=examined)
    rows = source.rows(keys, owners).values_list(source.facts["timestamp"], source.index.key)[: limit + 1]
    return _Matches([_Match(when, place, key) for when, key in rows], keys[-1] if len(keys) == examined else 0)


def _present(source: Source, keys: list[int], words: Sequence[str], caller: Caller) -> dict[int, HitJSON]:
    hits = {}
    for row in source.rows(keys, None).values(*{source.index.key, *source.facts.values(), *source.index.columns}):
        facts = {fact: row[lookup] for fact, lookup in source.facts.items()}
        text = "\n".join(row[column] for column in source.index.columns)
        hits[row[source.index.key]] = _hit(source.type, facts, excerpt_of(text, words), caller)
    return hits


def _hit(type: str, facts: dict[str, Any], excerpt: list[PieceJSON], caller: Caller) -> HitJSON:
    is_agent = facts.get("kind", ActorKind.AGENT) == ActorKind.AGENT
    agent = address(facts["name"], facts["device"] if is_agent else None, caller.device_id)
    page_arguments = {
        "message": [facts.get("event_id")],
        "bundle": [facts.get("bundle_id")],
        "transcript": [agent, facts.get("position")],
    }
    return {
        "type": type,
        "timestamp": facts["timestamp"],
        "agent": agent,
        "event_id": facts.get("event_id"),
        "thread": facts.get("thread"),
        "bundle_id": facts.get("bundle_id"),
        "title": facts.get("title"),
        "position": facts.get("position"),
        "excerpt": excerpt,
        "page": reverse(type, args=page_arguments[type]),
    }
