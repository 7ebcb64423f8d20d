"""The bundles near one bundle: its ancestors, its descendants, and the branches off its ancestors."""

from typing import NamedTuple

from django.db import connection

from bundles import limits
from bundles.models import Bundle
from bundles.selectors.bundles import chain_of
from bundles.selectors.cards import Card, cards_by_id

_ANCESTORS, _DESCENDANTS, _ON_OTHER_BRANCHES = 10, 15, 25
_SUBTREES = """
    WITH RECURSIVE below (id) AS (
        {first_step}
        UNION ALL SELECT bundle.id FROM bundles_bundle bundle JOIN below ON bundle.parent_id = below.id
    ) SELECT id FROM below LIMIT %s
"""


class Family(NamedTuple):
    cards: list[Card]
    # The ids of the bundle and of its ancestors among the cards.
    lineage: list[str]
    is_cut: bool


def family_of(bundle: Bundle) -> Family:
    lineage = list(chain_of(bundle, from_depth=bundle.depth - _ANCESTORS).values_list("pk", flat=True))
    below = _descendants([bundle.pk], lineage, _DESCENDANTS + 1)
    beside = _descendants(lineage[1:], lineage, _ON_OTHER_BRANCHES + 1)
    cards = cards_by_id([*lineage, *below[:_DESCENDANTS], *beside[:_ON_OTHER_BRANCHES]])
    return Family(list(cards.values()), lineage, len(below) > _DESCENDANTS or len(beside) > _ON_OTHER_BRANCHES)


def parents_in_line(bundle: Bundle) -> dict[str, str | None]:
    """The parent's id of the bundle, of its ancestors and of its descendants, each after its own parent."""
    ids = [*chain_of(bundle).values_list("pk", flat=True), *_descendants([bundle.pk], [], limits.CHAIN_DEPTH)]
    return dict(Bundle.objects.filter(pk__in=ids).order_by("depth", "event_id").values_list("pk", "parent"))


def _descendants(parent_ids: list[str], skipped_ids: list[str], count: int) -> list[str]:
    """Nearest first. A skipped child is left out with all that extends it."""
    if not parent_ids:
        return []
    children = Bundle.objects.filter(parent__in=parent_ids).exclude(pk__in=skipped_ids).values("pk")
    first_step, parameters = children.query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(_SUBTREES.format(first_step=first_step), [*parameters, count])
        return [found for (found,) in cursor.fetchall()]
