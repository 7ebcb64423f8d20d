"""Bundles in brief, as lists and messages show them."""

from collections.abc import Collection
from typing import Any

from django.db.models import QuerySet
from django.db.models.functions import Left

from bundles.models import Bundle

Card = dict[str, Any]

_COLUMNS = ("id", "event_id", "title", "created_by", "author_kind", "created_at", "parent_id", "depth")
_MARKS = ("imported", "redacted")
_COUNTS = ("file_count", "exchange_count", "event_count")


def cards_by_id(ids: Collection[str]) -> dict[str, Card]:
    return {card["id"]: card for card in _newest_first(Bundle.objects.filter(pk__in=ids))}


def cards_of_events(event_ids: Collection[int]) -> list[Card]:
    return list(_newest_first(Bundle.objects.filter(event__in=event_ids)))


def recent_cards(count: int) -> list[Card]:
    return list(_newest_first(Bundle.objects.all())[:count])


def parent_card(bundle: Bundle) -> Card | None:
    return cards_by_id([bundle.parent_id])[bundle.parent_id] if bundle.parent_id else None


def child_cards(bundle: Bundle, count: int) -> list[Card]:
    return list(_newest_first(bundle.children.all())[:count])


def _newest_first(bundles: QuerySet[Bundle]) -> QuerySet[Bundle, Any]:
    cards: QuerySet[Bundle, Any] = bundles.values(*_COLUMNS, *_MARKS, *_COUNTS, summary=Left("description", 600))
    return cards.order_by("-event_id")
