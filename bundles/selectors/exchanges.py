"""The frozen exchanges that bundles hold."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import orjson

from bundles.models import Bundle, BundleExchange
from bundles.refs import parse_transcript_refs
from hcom_cli.shared.wire.transcripts import ExchangeJSON
from messaging.models import Agent
from messaging.selectors.messages import REDACTION_MARK
from messaging.selectors.transcripts import DETAILED_NOTES, at_detail


def exchanges_of(bundles: Sequence[Bundle]) -> defaultdict[str, dict[int, ExchangeJSON]]:
    """Each bundle's exchanges, by position."""
    rows = BundleExchange.objects.filter(bundle__in=bundles).order_by("id")
    exchanges: defaultdict[str, dict[int, ExchangeJSON]] = defaultdict(dict)
    for bundle_id, position, data in rows.values_list("bundle", "position", "content__data").iterator(chunk_size=200):
        exchanges[bundle_id][position] = _present(position, data)
    return exchanges


def standing_exchanges(bundles: Sequence[Bundle]) -> defaultdict[str, list[ExchangeJSON]]:
    """Each bundle's exchanges that are not redacted, without the calls and diffs that make a long chain large."""
    rows = BundleExchange.objects.filter(bundle__in=bundles, content__isnull=False).order_by("position")
    exchanges = defaultdict(list)
    for bundle_id, data in rows.values_list("bundle", "content__data").iterator(chunk_size=200):
        exchanges[bundle_id].append(at_detail(orjson.loads(data), "full", DETAILED_NOTES))
    return exchanges


def latest_copies(bundles: Sequence[Bundle], agent: Agent) -> dict[int, ExchangeJSON]:
    """By position, the last copy that these bundles have of each of the agent's exchanges."""
    rows = BundleExchange.objects.filter(bundle__in=bundles, source__agent=agent).order_by("id")
    return {
        position: at_detail(_present(position, data), "full", DETAILED_NOTES)
        for position, data in rows.values_list("position", "content__data").iterator(chunk_size=200)
    }


def some_exchanges(bundle: Bundle, part: slice) -> list[dict[str, Any]]:
    """A part of the bundle's exchanges, each with the `copy_id` by which a moderator redacts it."""
    rows = bundle.exchanges.order_by("position").values_list("pk", "position", "content__data")[part]
    return [{**_present(position, data), "copy_id": pk} for pk, position, data in rows]


def exchange_positions(bundle: Bundle) -> list[int]:
    return list(bundle.exchanges.order_by("position").values_list("position", flat=True))


def missing_exchanges(bundle: Bundle) -> list[str]:
    """The ranges that matched no exchange."""
    positions = exchange_positions(bundle)
    return [
        str(ref.span) for ref in parse_transcript_refs(bundle.refs["transcript"]) if not ref.span.select_from(positions)
    ]


def _present(position: int, data: bytes | memoryview | None) -> ExchangeJSON:
    exchange: ExchangeJSON = orjson.loads(data) if data else _redacted_exchange(position)
    return exchange


def _redacted_exchange(position: int) -> ExchangeJSON:
    return {
        "position": position,
        "timestamp": "",
        "detail": "normal",
        "user": REDACTION_MARK,
        "action": "",
        "files": [],
        "tools": [],
        "redacted": True,
    }
