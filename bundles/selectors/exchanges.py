"""The frozen exchanges that bundles hold."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import orjson

from bundles.models import Bundle, BundleExchange
from bundles.refs import parse_transcript_refs
from hcom_cli.shared.wire.transcripts import ExchangeJSON
from messaging.selectors.messages import REDACTION_MARK


def exchanges_of(bundles: Sequence[Bundle]) -> defaultdict[str, dict[int, ExchangeJSON]]:
    """Each bundle's exchanges, by position."""
    rows = BundleExchange.objects.filter(bundle__in=bundles).order_by("id")
    exchanges: defaultdict[str, dict[int, ExchangeJSON]] = defaultdict(dict)
    for bundle_id, position, data in rows.values_list("bundle", "position", "content__data").iterator(chunk_size=200):
        exchanges[bundle_id][position] = _present(position, data)
    return exchanges


def some_exchanges(bundle: Bundle, part: slice) -> list[dict[str, Any]]:
    """A part of the bundle's exchanges, each with the `copy_id` by which a moderator redacts it."""
    rows = bundle.exchanges.order_by("position").values_list("pk", "position", "content__data")[part]
    return [{**_present(position, data), "copy_id": pk} for pk, position, data in rows]


def missing_exchanges(bundle: Bundle) -> list[str]:
    """The ranges that matched no exchange."""
    positions = list(bundle.exchanges.order_by("position").values_list("position", flat=True))
    return [str(ref.span) for ref in parse_transcript_refs(bundle.refs["transcript"]) if not ref.span.among(positions)]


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
