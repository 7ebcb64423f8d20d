"""A search: the newest matches of every source, merged."""

import heapq
import re
from collections.abc import Collection
from datetime import datetime
from itertools import islice
from typing import Any, NamedTuple
from urllib.parse import urlencode

from hcom_cli.shared.wire.search import HitJSON
from hcomsite.search.excerpts import excerpt_of
from hcomsite.search.in_bundles import ChangeNames, Contents, FileNames
from hcomsite.search.in_log import Bundles, Messages
from hcomsite.search.in_transcripts import Prompts, Steps, rarest_term
from hcomsite.search.query import TYPES, Query
from hcomsite.search.source import Match, Source
from messaging.callers import Caller, address
from messaging.lib.errors import Refused
from messaging.lib.search_index import split_words
from messaging.limits import LARGEST_ID
from messaging.models import ActorKind

PAGE_HITS = 20
_SOURCES = (Messages(), Bundles(), Prompts(), Steps(), FileNames(), ChangeNames(), Contents())
# Where filters, rights or phrases rule matches out, one page looks at this many of each source, and reads fewer.
# So a page may be short and not the last.
_MATCHES_EXAMINED, _MATCHES_READ, _LEAST_READ_AT_ONCE = 1500, 150, 25
_MOST_MARKS = 12
# The lead term, and for each source the key to go on below.
_CURSOR = re.compile(r"\.".join(["[0-9]{1,18}"] * (1 + len(_SOURCES))))
_START = LARGEST_ID // 10


class Found(NamedTuple):
    hits: list[HitJSON]
    cursor: str | None


class _Matches(NamedTuple):
    matches: list[Match]
    # Where to go on once all these are shown; 0 if there are no more.
    rest_below: int


def search(
    caller: Caller,
    text: str,
    *,
    types: Collection[str] = (),
    cursor: str = "",
    limit: int = PAGE_HITS,
    **filters: Any,
) -> Found:
    """What the caller may read that holds every word and phrase, newest first. `filters` are those of `Query`."""
    query = Query(caller, text, tuple(types) or TYPES, **filters)
    if not query.words:
        return Found([], None)
    bounds = _begin(query, cursor)
    per_source = [_matches_in(source, query, below, limit) for source, below in zip(_SOURCES, bounds, strict=True)]
    lists = ([(one.timestamp, place, one.key) for one in found.matches] for place, found in enumerate(per_source))
    shown: list[tuple[datetime, int, int]] = list(islice(heapq.merge(*lists, reverse=True), limit))
    hits: dict[tuple[int, int], tuple[object, HitJSON]] = {}
    for place, (source, found) in enumerate(zip(_SOURCES, per_source, strict=True)):
        matches = found.matches[: sum(one == place for _, one, _ in shown)]
        bounds[place] = found.rest_below if matches == found.matches else matches[-1].key if matches else bounds[place]
        texts = source.texts(query, matches) if matches else {}
        for match in matches:
            hits[place, match.key] = _subject(match), _hit(source, query, match, texts.get(match.key, []))
    distinct: dict[object, HitJSON] = {}
    for _, place, key in shown:
        distinct.setdefault(*hits[place, key])
    return Found(list(distinct.values()), ".".join(map(str, [query.lead, *bounds])) if any(bounds) else None)


def _begin(query: Query, cursor: str) -> list[int]:
    """Settles the query's lead, which must stay the same from page to page, and gives each source's bound."""
    if not cursor:
        query.lead = rarest_term(query) if "transcript" in query.types else 0
        return [_START] * len(_SOURCES)
    if not _CURSOR.fullmatch(cursor) or int(cursor.partition(".")[0]) >= len(query.terms):
        raise Refused("bad_filter", "The cursor is not one that this search gave.")
    query.lead, *bounds = map(int, cursor.split("."))
    return bounds


def _matches_in(source: Source, query: Query, below: int, limit: int) -> _Matches:
    floor, below = source.span(query, below) if below and source.type in query.types else (0, 0)
    matches: list[Match] = []
    at_once = max(limit + 1, _LEAST_READ_AT_ONCE)
    for count in (limit + 1, _MATCHES_EXAMINED):
        if below <= floor or len(matches) >= limit:
            break
        keys = source.keys(query, below, count)
        candidates = source.candidates(query, keys) if keys else []
        below = keys[-1] if len(keys) == count else 0
        for start in range(0, len(candidates), at_once):
            if len(matches) >= limit or start >= _MATCHES_READ:
                below = candidates[start - 1].key
                break
            matches += _confirmed(source, query, candidates[start : start + at_once])
    return _Matches(matches, below if below > floor else 0)


def _confirmed(source: Source, query: Query, candidates: list[Match]) -> list[Match]:
    matches = source.confirmed(query, candidates)
    if not (query.phrases and matches):
        return matches
    texts = source.texts(query, matches)
    return [match for match in matches if query.has_phrases_in(texts.get(match.key, []))]


def _subject(match: Match) -> object:
    """A file's name, text and diff are one hit, and so are the copies of an exchange."""
    facts = match.facts
    return facts.get("exchange") or tuple(map(facts.get, ("event_id", "path", "position", "commit_id")))


def _hit(source: Source, query: Query, match: Match, texts: list[str]) -> HitJSON:
    facts, excerpt = match.facts, excerpt_of(texts, query)
    is_agent = facts.get("kind", ActorKind.AGENT) == ActorKind.AGENT
    marks = dict.fromkeys(word for piece in excerpt if piece["marked"] for word in split_words(piece["text"]))
    path, parameters, fragment = source.place(query, match, texts)
    page = f"{path}?{urlencode(parameters | {'mark': list(marks)[:_MOST_MARKS]}, doseq=True)}".removesuffix("?")
    return {
        "type": source.type,
        "timestamp": match.timestamp,
        "agent": address(facts["name"], facts["device"] if is_agent else None, query.caller.device_id),
        "event_id": facts.get("event_id"),
        "thread": facts.get("thread"),
        "bundle_id": facts.get("bundle_id"),
        "title": facts.get("title"),
        "position": facts.get("position"),
        "path": facts.get("path"),
        "excerpt": excerpt,
        "page": f"{page}#{fragment}" if fragment else page,
    }
