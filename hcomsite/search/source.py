"""What all kinds of searched rows have in common."""

from abc import ABC, abstractmethod
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from hcomsite.search.query import Query
from messaging.lib.search_index import Index, matching_keys


class Match(NamedTuple):
    timestamp: datetime
    key: int
    # What its hit shows, and what its source needs to find its texts and its page.
    facts: dict[str, Any]


class Place(NamedTuple):
    """An address in parts."""

    path: str
    parameters: dict[str, Any]
    fragment: str = ""


class Source(ABC):
    type: str
    index: Index

    def span(self, query: Query, below: int) -> tuple[int, int]:
        """Only the keys between these two can pass the filters."""
        return 0, below

    def keys(self, query: Query, below: int, limit: int) -> list[int]:
        return matching_keys(self.index, query.words, below=below, limit=limit)

    @abstractmethod
    def candidates(self, query: Query, keys: list[int]) -> list[Match]:
        """Those that the caller may read and has asked for, highest key first."""

    def confirmed(self, query: Query, candidates: list[Match]) -> list[Match]:
        """For checks that cost more, and are made for a few candidates at a time."""
        return candidates

    @abstractmethod
    def texts(self, query: Query, matches: list[Match]) -> dict[int, list[str]]:
        """By key, the texts that hold the query's words."""

    @abstractmethod
    def place(self, query: Query, match: Match, texts: list[str]) -> Place: ...


def owned(rows: QuerySet[Any], owners: QuerySet[Any] | None, lookup: str) -> QuerySet[Any]:
    # A subquery for each row, so that the database starts from the matches and not from an agent's whole history.
    return rows if owners is None else rows.filter(Exists(owners.filter(pk=OuterRef(lookup))))


def matches_of(rows: QuerySet[Any], key: str, facts: dict[str, str]) -> list[Match]:
    """`facts` has the lookup of each fact."""
    found = rows.order_by(f"-{key}").values_list(key, *facts.values())
    named = ((row[0], dict(zip(facts, row[1:], strict=True))) for row in found)
    return [Match(values["timestamp"], number, values) for number, values in named]


def event_facts(event: str) -> dict[str, str]:
    columns = {"event_id": "id", "timestamp": "timestamp", "name": "actor", "kind": "actor_kind", "device": "device"}
    return {fact: f"{event}__{column}" for fact, column in columns.items()}
