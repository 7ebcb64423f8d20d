"""The reader of the log that finds what people should hear of."""

from datetime import timedelta

from django.db.models import Exists, Min, OuterRef, Q

from hcomsite.notifications.models import Destination, Kind, PendingNotification
from hcomsite.notifications.sending import start_due_sends
from messaging.lib.transactions import writing
from messaging.models import ActorKind, Delivery, Event, EventType, Status
from messaging.services.brake import LOOP_PAUSED
from messaging.services.log_readers import EVENTS_PER_READ, LogReader

# Someone at the terminal answers sooner than this.
_BLOCKED_FOR = timedelta(seconds=20)
_STATUS_KINDS = {Status.BLOCKED.value: Kind.BLOCKED, Status.FAILED.value: Kind.FAILED}


class NotificationReader(LogReader):
    name = "notifications"
    seconds_between_steps = 0.5

    def read(self, after: int, head: int) -> int:
        earliest = Destination.objects.aggregate(id=Min("heard_until"))["id"]
        if earliest is None:
            return head
        after = max(after, earliest)
        last = min(head, after + EVENTS_PER_READ)
        is_for_people = Exists(Delivery.objects.filter(message=OuterRef("pk"), agent=None))
        wanted = Q(type=EventType.STATUS, status__in=list(_STATUS_KINDS), exchange=None) | Q(is_for_people)
        if events := list(Event.objects.filter(wanted, id__gt=after, id__lte=last).order_by("id")):
            _queue(events)
        return last

    def follow_up(self) -> None:
        start_due_sends()


def _queue(events: list[Event]) -> None:
    with writing():
        behind = Destination.objects.filter(heard_until__lt=events[-1].pk)
        PendingNotification.objects.bulk_create(
            PendingNotification(
                destination=destination,
                event=event,
                kind=kind,
                ready_at=event.timestamp + _BLOCKED_FOR if kind == Kind.BLOCKED else event.timestamp,
            )
            for destination in behind
            for event in events
            if event.pk > destination.heard_until and (kind := _kind_of(event)) in destination.kinds.split(",")
        )
        behind.update(heard_until=events[-1].pk)


def _kind_of(event: Event) -> Kind:
    if event.type == EventType.STATUS:
        return _STATUS_KINDS[event.status]
    return Kind.PAUSED if (event.actor_kind, event.context) == (ActorKind.SYSTEM, LOOP_PAUSED) else Kind.MAIL
