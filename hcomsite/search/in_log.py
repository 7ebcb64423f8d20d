"""Searching messages, and bundles' ids, titles and descriptions."""

import re

from django.db.models import Model
from django.urls import reverse

from bundles.models import Bundle
from bundles.search_indexes import BUNDLES
from hcomsite.search.query import Query
from hcomsite.search.source import Match, Place, Source, event_facts, matches_of, owned
from messaging.models import Message
from messaging.search_indexes import MESSAGES

# Without `bundle:`, a shorter prefix could be a word.
_BUNDLE_ID = re.compile(r"bundle:([0-9a-f]{1,8})|([0-9a-f]{6,8})")


class _Events(Source):
    model: type[Model]
    facts: dict[str, str]

    def span(self, query: Query, below: int) -> tuple[int, int]:
        """Skips the matches that are newer than all that a thread or an agent has."""
        if query.events is None:
            return 0, below
        newest = query.events.filter(pk__lt=below).order_by("-pk").values_list("pk", flat=True).first()
        return 0, newest + 1 if newest else 0

    def candidates(self, query: Query, keys: list[int]) -> list[Match]:
        rows = owned(self.model._default_manager.filter(event__in=keys), query.events, "event")
        return matches_of(rows, "event_id", event_facts("event") | self.facts)

    def texts(self, query: Query, matches: list[Match]) -> dict[int, list[str]]:
        rows = self.model._default_manager.filter(event__in=[match.key for match in matches])
        return {key: ["\n".join(texts)] for key, *texts in rows.values_list("event_id", *self.index.columns)}


class Messages(_Events):
    type, index, model, facts = "message", MESSAGES, Message, {"thread": "event__thread__name"}

    def place(self, query: Query, match: Match, texts: list[str]) -> Place:
        return Place(reverse("message", args=[match.key]), {}, f"m{match.key}")


class Bundles(_Events):
    type, index, model, facts = "bundle", BUNDLES, Bundle, {"bundle_id": "id", "title": "title"}

    def keys(self, query: Query, below: int, limit: int) -> list[int]:
        keys = super().keys(query, below, limit)
        if typed := _BUNDLE_ID.fullmatch(query.text.strip(' "').lower()):
            ids = [f"bundle:{(typed[1] or typed[2]).ljust(8, digit)}" for digit in "0f"]
            named = Bundle.objects.filter(pk__range=ids, event__lt=below).values_list("event", flat=True)
            return sorted({*keys, *named}, reverse=True)[:limit]
        return keys

    def texts(self, query: Query, matches: list[Match]) -> dict[int, list[str]]:
        texts = super().texts(query, matches)
        return {match.key: [*texts.get(match.key, ()), match.facts["bundle_id"]] for match in matches}

    def place(self, query: Query, match: Match, texts: list[str]) -> Place:
        return Place(reverse("bundle", args=[match.facts["bundle_id"]]), {})
