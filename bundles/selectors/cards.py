"""Bundles in brief, as lists and messages show them."""

from collections.abc import Collection
from typing import Any

from django.db.models import QuerySet
from django.db.models.functions import Left
from django.http import HttpRequest

from bundles.models import Bundle
from messaging.lib.pages import paging

Card = dict[str, Any]

_COLUMNS = ("id", "event_id", "title", "created_by", "author_kind", "created_at", "parent_id", "depth", "redacted")
_COUNTS = ("file_count", "exchange_count", "event_count")


def cards_of(bundles: QuerySet[Bundle]) -> QuerySet[Bundle, Any]:
    cards: QuerySet[Bundle, Any] = bundles.values(*_COLUMNS, *_COUNTS, summary=Left("description", 600))
    return cards.order_by("-event_id")


def bundle_cards(ids: Collection[str]) -> dict[str, Card]:
    return {card["id"]: card for card in cards_of(Bundle.objects.filter(pk__in=ids))}


def bundle_window(request: HttpRequest, bundles: QuerySet[Bundle]) -> dict[str, Any]:
    window = paging.window(request, (bundles, "event_id"))
    return {"window": window, "bundles": cards_of(Bundle.objects.filter(event__in=window.keys))}
