"""Deleting old history, a little at a time, so that the server goes on writing."""

import time
from datetime import datetime
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from bundles.models import BundleEvent, BundleExchange
from hcomsite.log_readers import READERS
from hcomsite.notifications.models import PendingNotification
from hcomsite.serving.process import running_server
from messaging.lib.errors import Refused
from messaging.lib.transactions import writing
from messaging.models import Delivery, Event, EventType, Exchange, Message, Thread
from messaging.selectors.events import last_event_id

# In one transaction. An exchange takes hundreds of steps with it.
_EVENTS_AT_ONCE, _EXCHANGES_AT_ONCE = 500, 10


class Pruned(NamedTuple):
    events: int
    exchanges: int


def prune(before: datetime, *, dry_run: bool = False) -> Pruned:
    if before > timezone.now():
        raise Refused("future_date", f"{before:%Y-%m-%d %H:%M} is in the future. Nothing was deleted.")
    head = last_event_id()
    if not dry_run:
        # No event may go before the readers have had it, and the server that runs them may be stopped.
        for reader in READERS:
            reader().catch_up()
    events = _spent_events(before, head)
    exchanges = _spent_exchanges(before, events)
    if dry_run:
        return Pruned(events.count(), exchanges.count())
    return Pruned(_delete(events, _EVENTS_AT_ONCE), _delete(exchanges, _EXCHANGES_AT_ONCE))


def shrink_idle_store() -> None:
    """VACUUM rewrites the whole file, which would hold up a server's writes. A server reuses the free space instead."""
    if connection.vendor == "sqlite" and not running_server():
        with connection.cursor() as cursor:
            cursor.execute("VACUUM")


def _spent_events(before: datetime, head: int) -> QuerySet[Event]:
    this = OuterRef("pk")
    return Event.objects.filter(
        ~Q(type=EventType.BUNDLE),
        ~Exists(BundleEvent.objects.filter(event=this)),
        ~Exists(Message.objects.filter(pk=this).exclude(bundle_id="")),
        ~Exists(Delivery.objects.filter(Q(queued=True) | Q(awaits_answer=True), message=this)),
        ~Exists(PendingNotification.objects.filter(event=this)),
        timestamp__lt=before,
        # The last stays, or a restored store would use its id again.
        id__lt=head,
    )


def _spent_exchanges(before: datetime, spent_events: QuerySet[Event]) -> QuerySet[Exchange]:
    this = OuterRef("pk")
    kept_events = Event.objects.filter(~Exists(spent_events.filter(pk=this)), exchange=this)
    return Exchange.objects.filter(
        # An agent's last stays, so that its number is never given again.
        Exists(Exchange.objects.filter(agent=OuterRef("agent"), position__gt=OuterRef("position"))),
        # Redaction finds an exchange's copies and events through it, and a redacted one blocks its own return.
        ~Exists(BundleExchange.objects.filter(source=this)),
        ~Exists(kept_events),
        redacted=False,
        timestamp__lt=before,
    )


def _delete(spent: QuerySet[Any], at_once: int) -> int:
    deleted, after = 0, 0
    while ids := list(spent.filter(pk__gt=after).order_by("pk").values_list("pk", flat=True)[:at_once]):
        began, after = time.monotonic(), ids[-1]
        with writing():
            # Asked again under the lock, because a new bundle may include one of them by now.
            batch = spent.filter(pk__in=ids)
            if spent.model is Event:
                _take_from_threads(batch)
            deleted += batch.only("pk").delete()[1].get(spent.model._meta.label, 0)
        if running_server():
            # SQLite gives its lock to whoever asks at the right moment, so leave the server half of the time.
            time.sleep(time.monotonic() - began)
    return deleted


def _take_from_threads(events: QuerySet[Event]) -> None:
    messages = events.filter(type=EventType.MESSAGE, thread__isnull=False)
    for thread_id, count in messages.values_list("thread").annotate(count=Count("pk")):
        Thread.objects.filter(pk=thread_id).update(message_count=F("message_count") - count)
