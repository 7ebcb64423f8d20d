"""How the pages of `messaging`, which cannot import this app, show the bundles that messages carry."""

from collections.abc import Sequence
from typing import Any

from django import template

from bundles.selectors.cards import Card, cards_by_id
from messaging.selectors.previews import MessagePreview

register = template.Library()


@register.simple_tag
def cards_of_messages(messages: Sequence[MessagePreview]) -> dict[str, Card]:
    """The cards of a whole page in one query, by bundle id and in the order of the messages."""
    ids = [message["bundle_id"] for message in messages if message["bundle_id"]]
    cards = cards_by_id(ids)
    return {bundle_id: cards[bundle_id] for bundle_id in ids if bundle_id in cards}


@register.inclusion_tag("bundles/parts/bundle_card.html")
def bundle_card(cards: dict[str, Card], bundle_id: str) -> dict[str, Any]:
    """`cards` comes from `cards_of_messages`."""
    return {"bundle": cards.get(bundle_id)}
