"""The events that bundles hold."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import orjson
from django.db.models import QuerySet
from django.db.models.functions import Left

from bundles.models import Bundle, BundleEvent
from bundles.refs import events_not_found, parse_event_refs
from hcom_cli.shared.wire.events import EventJSON
from messaging.lib.errors import Refused
from messaging.models import Event
from messaging.selectors.events import event_rows, present_events
from messaging.selectors.previews import cut_event, short_event_rows

_NUMBER = re.compile(r"[0-9]+")


def events_of(bundles: Sequence[Bundle], seen_from: str | None) -> defaultdict[str, list[EventJSON]]:
    return _present(BundleEvent.objects.filter(bundle__in=bundles).order_by("id"), seen_from, event_rows)


def event_previews(bundle: Bundle, part: slice, seen_from: str | None) -> list[EventJSON]:
    """A part of the bundle's events, with long texts cut short."""
    events = _present(bundle.events.order_by("id")[part], seen_from, short_event_rows)
    return [cut_event(event) for event in events[bundle.pk]]


def find_event(bundle: Bundle, event_id: int, seen_from: str | None) -> EventJSON:
    """One of the bundle's events, whole."""
    if not (row_id := _rows_by_event(bundle).get(event_id)):
        raise Refused("unknown_event", f"{bundle.pk} has no event {event_id}.", status=404)
    return _present(bundle.events.filter(pk=row_id), seen_from, event_rows)[bundle.pk][0]


def missing_events(bundle: Bundle) -> list[str]:
    """The refs that matched no event."""
    return events_not_found(parse_event_refs(bundle.refs["events"]), list(_rows_by_event(bundle)))


def _rows_by_event(bundle: Bundle) -> dict[int, int]:
    """An imported event's id is the first number in its JSON."""
    rows = bundle.events.order_by("id").values_list("id", "event", Left("frozen", 30))
    return {event_id or int(_NUMBER.findall(start)[0]): row_id for row_id, event_id, start in rows}


def _present(
    rows: QuerySet[BundleEvent], seen_from: str | None, load: Callable[[QuerySet[Event]], QuerySet[Event, Any]]
) -> defaultdict[str, list[EventJSON]]:
    logged = present_events(load(Event.objects.filter(pk__in=rows.values("event"))), seen_from)
    by_id = {event["id"]: event for event in logged}
    events = defaultdict(list)
    for bundle_id, event_id, frozen in rows.values_list("bundle", "event", "frozen"):
        events[bundle_id].append(by_id[event_id] if event_id else orjson.loads(frozen))
    return events
