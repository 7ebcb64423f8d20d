"""Sending what is pending: a burst as one notification, each destination in its own thread, again if it fails."""

import logging
import threading
from datetime import timedelta

from django.db import connection
from django.db.models import Case, F, Max, Min, Q, When
from django.utils import timezone

from hcomsite.notifications import outlets
from hcomsite.notifications.models import Destination, Kind, PendingNotification
from hcomsite.notifications.sealing import UNREADABLE, unseal
from hcomsite.notifications.wording import MOST_LISTED, Notification, compose
from messaging.lib.transactions import writing
from messaging.models import Device, Status

_log = logging.getLogger(__name__)
# A burst has ended when it has been quiet for the first of these. One that goes on is sent once in each of the second.
_QUIET, _LONGEST_BURST = timedelta(seconds=2), timedelta(seconds=10)
_FIRST_RETRY_SECONDS, _LONGEST_RETRY_SECONDS = 5, 900
# If its sender dies, a notification is tried again after this.
_CLAIMED_FOR = timedelta(seconds=60)

_senders: dict[int, threading.Thread] = {}


def start_due_sends() -> None:
    for destination_id in [pk for pk, sender in _senders.items() if not sender.is_alive()]:
        del _senders[destination_id]
    for destination in due_destinations():
        if destination.pk not in _senders and claim(destination):
            # A daemon, so that a service that hangs cannot hold up the server's stop.
            sender = threading.Thread(target=_send_in_thread, args=[destination], name="notification", daemon=True)
            _senders[destination.pk] = sender
            sender.start()


def due_destinations() -> list[Destination]:
    """First drops what is no longer true."""
    now = timezone.now()
    ready = PendingNotification.objects.filter(ready_at__lte=now, destination__next_attempt_at__lte=now)
    if not ready.exists():
        return []
    is_same_block = Q(event__agent__status=Status.BLOCKED, event__agent__status_at__lte=F("event__timestamp"))
    outdated = ready.filter((Q(kind=Kind.BLOCKED) & ~is_same_block) | Q(event__message__retracted=True))
    if outdated.exists():
        with writing():
            outdated.delete()
    bursts = ready.values("destination").annotate(first=Min("ready_at"), last=Max("ready_at"))
    ended = bursts.filter(Q(last__lte=now - _QUIET) | Q(first__lte=now - _LONGEST_BURST))
    return list(Destination.objects.filter(pk__in=[burst["destination"] for burst in ended]))


def claim(destination: Destination) -> bool:
    """False if another process was first."""
    now = timezone.now()
    with writing():
        unclaimed = Destination.objects.filter(pk=destination.pk, next_attempt_at__lte=now)
        return bool(unclaimed.update(next_attempt_at=now + _CLAIMED_FOR))


def _send_in_thread(destination: Destination) -> None:
    try:
        send_pending(destination)
    except Exception:
        # Through the log's formatter, which leaves out the exception's message.
        _log.exception("Notifying destination %d failed, and will be tried again.", destination.pk)
    finally:
        connection.close()


def send_pending(destination: Destination) -> None:
    ready = destination.pending.filter(ready_at__lte=timezone.now())
    burst = ready.filter(pk__lte=ready.aggregate(last=Max("pk", default=0))["last"])
    # An agent that cannot go on comes before mail.
    by_urgency = burst.order_by(Case(When(kind=Kind.MAIL, then=1), default=0), "pk")
    if not (listed := list(by_urgency.select_related("event__message", "event__agent")[:MOST_LISTED])):
        return
    owners_device = Device.objects.filter(is_owner=True).values_list("pk", flat=True).first()
    error = send_to(destination, compose(listed, burst.count(), owners_device))
    row, now = Destination.objects.filter(pk=destination.pk), timezone.now()
    with writing():
        if error:
            pause = timedelta(seconds=min(_FIRST_RETRY_SECONDS * 2**destination.failures, _LONGEST_RETRY_SECONDS))
            row.update(failures=F("failures") + 1, last_error=error, next_attempt_at=now + pause)
        else:
            burst.delete()
            row.update(failures=0, last_error="", last_sent_at=now, next_attempt_at=now + _LONGEST_BURST)


def send_to(destination: Destination, notification: Notification) -> str:
    """Returns why it failed, or "" if the service took it."""
    url = unseal(destination.sealed_url)
    return outlets.send(url, *notification) if url else UNREADABLE
