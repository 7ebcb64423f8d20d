"""Finding bundles, and what lists and `bundle show` say of them."""

import re

from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

from bundles import limits
from bundles.models import Bundle
from hcom_cli.shared.wire.bundles import BundleJSON
from messaging.callers import address
from messaging.lib.errors import Refused
from messaging.models import ActorKind

_EVENT_ID = re.compile(r"#?([0-9]{1,18})")
_PREFIX = re.compile(r"(?:bundle:)?([0-9a-f]{1,8})")
_CANDIDATES_NAMED = 10
_LINEAGE = """
    WITH RECURSIVE lineage(id, parent_id) AS (
        SELECT id, parent_id FROM bundles_bundle WHERE id = %s
        UNION ALL
        SELECT bundle.id, bundle.parent_id FROM bundles_bundle bundle JOIN lineage ON bundle.id = lineage.parent_id
        WHERE bundle.depth >= %s
    ) SELECT id FROM lineage
"""


def bundles_to_present() -> QuerySet[Bundle]:
    return Bundle.objects.select_related("event")


def find_bundle(typed: str) -> Bundle:
    """By the id of its event, or by its own id or a prefix of that."""
    wanted, bundles = typed.strip().lower(), bundles_to_present()
    matches: list[Bundle] = []
    if number := _EVENT_ID.fullmatch(wanted):
        matches = list(bundles.filter(event=int(number[1])))
    elif prefix := _PREFIX.fullmatch(wanted):
        # A range uses the index on both databases, where LIKE does not.
        bounds = [f"bundle:{prefix[1].ljust(8, digit)}" for digit in "0f"]
        matches = list(bundles.filter(pk__range=bounds).order_by("pk")[: _CANDIDATES_NAMED + 1])
    if not matches:
        raise Refused("unknown_bundle", f"Bundle not found: {typed[:80]!r}.", "`hcom bundle list` shows them.", 404)
    if len(matches) > 1:
        named = ", ".join(f"{bundle.pk} ({bundle.title[:40]})" for bundle in matches[:_CANDIDATES_NAMED])
        more = ", …" if len(matches) > _CANDIDATES_NAMED else ""
        raise Refused("ambiguous_bundle", f"Several bundles start with {wanted}.", f"Choose from {named}{more}.")
    return matches[0]


def chain_of(bundle: Bundle, from_depth: int = 1) -> QuerySet[Bundle]:
    """The bundle and then its ancestors, back to the one at `from_depth`, in one query."""
    return bundles_to_present().filter(pk__in=RawSQL(_LINEAGE, [bundle.pk, from_depth])).order_by("-depth")


def whole_lineage(bundle: Bundle) -> list[Bundle]:
    """The chain, oldest first, for a reader who will load all that it holds."""
    chain = list(chain_of(bundle))[::-1]
    limits.check_chain(
        size=sum(one.size for one in chain),
        items=sum(one.file_count + one.event_count + one.exchange_count for one in chain),
    )
    return chain


def present_bundle(bundle: Bundle, seen_from: str | None) -> BundleJSON:
    """Takes a bundle from `bundles_to_present`."""
    is_local_agent = bundle.author_kind == ActorKind.AGENT and not bundle.imported
    transcript = (ref.partition(":") for ref in bundle.refs["transcript"])
    return {
        "bundle_id": bundle.pk,
        "event_id": bundle.event_id,
        "timestamp": bundle.created_at,
        "title": bundle.title,
        "description": bundle.description,
        "created_by": address(bundle.created_by, bundle.event.device_id if is_local_agent else None, seen_from),
        "author_kind": bundle.author_kind,
        "extends": bundle.parent_id,
        "depth": bundle.depth,
        "refs": {
            "events": bundle.refs["events"],
            "files": bundle.refs["files"],
            "transcript": [{"range": span, "detail": detail} for span, _, detail in transcript],
        },
        "event_count": bundle.event_count,
        "file_count": bundle.file_count,
        "exchange_count": bundle.exchange_count,
        "transcript_of": bundle.transcript_of or None,
        "commit": bundle.checkout.get("commit") or None,
        "branch": bundle.checkout.get("branch") or None,
        "imported": bundle.imported,
        "redacted": bundle.redacted,
    }
