"""Events as their readers see them."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import QuerySet

from hcom_cli.shared.wire.events import EventJSON
from hcom_cli.shared.wire.messages import RecipientJSON
from messaging.callers import BIGBOSS
from messaging.lib.statements import Prepared
from messaging.models import ActorKind, Event, EventType
from messaging.selectors.messages import EVENT_COLUMNS, EventRow, present_message, recipients_of, sender_of

_INSTANCE_PREFIXES = {ActorKind.EXTERNAL.value: "ext_", ActorKind.SYSTEM.value: "sys_", ActorKind.HUMAN.value: "human_"}


@Prepared
def _last_event() -> QuerySet[Event, Any]:
    return Event.objects.order_by("-id").values_list("id")[:1]


def last_event_id() -> int:
    return next((event_id for (event_id,) in _last_event.rows()), 0)


def event_rows(events: QuerySet[Event]) -> QuerySet[Event, Any]:
    """Plain rows for `present_events` and `present_messages`; model instances would cost several times as much."""
    return events.values_list(*EVENT_COLUMNS)


def present_events(rows: Iterable[Sequence[Any]], seen_from: str | None) -> list[EventJSON]:
    """`seen_from` is the reader's device; agents on any other are written name:DEVICE."""
    events = [EventRow(*row) for row in rows]
    recipients = recipients_of([event.id for event in events if event.type == EventType.MESSAGE], seen_from)
    return [
        {
            "id": event.id,
            "timestamp": event.timestamp,
            "type": event.type,
            "instance": _INSTANCE_PREFIXES.get(event.actor_kind, "") + sender_of(event, seen_from),
            "data": _data(event, recipients.get(event.id, []), seen_from),
        }
        for event in events
    ]


def _data(event: EventRow, recipients: list[RecipientJSON], seen_from: str | None) -> dict[str, Any]:
    if event.type == EventType.MESSAGE:
        message = present_message(event, seen_from).items()
        data = {key: value for key, value in message if value and key not in ("event_id", "timestamp", "reply_id")}
        data["scope"] = "broadcast" if event.is_broadcast else "mentions"
        data["delivered_to"] = [recipient["name"] for recipient in recipients if recipient["name"] != BIGBOSS]
        return data
    if event.type == EventType.STATUS:
        return {"status": event.status, "context": event.context, "detail": event.detail, **event.data}
    if event.type == EventType.LIFE:
        return {"action": event.status, **event.data}
    return event.data
