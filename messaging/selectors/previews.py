"""Messages and events as the pages show them, with long texts cut short."""

from collections.abc import Collection, Sequence
from typing import Any

from django.db.models import QuerySet, Value
from django.db.models.functions import Left

from hcom_cli.shared.wire.events import EventJSON
from messaging.callers import Caller
from messaging.models import Event
from messaging.selectors.events import present_events
from messaging.selectors.messages import EVENT_COLUMNS, present_messages

_LENGTH_IN_A_LIST = 4000
_PREVIEW_LENGTH = 600

# The keys of MessageJSON, and `is_cut`.
MessagePreview = dict[str, Any]


def short_event_rows(events: QuerySet[Event], length: int = _PREVIEW_LENGTH) -> QuerySet[Event, Any]:
    """Like `event_rows`, but a long text never leaves the database whole. A card stands for a bundle's summary."""
    instead = {"message__text": Left("message__text", length + 1), "message__bundle_summary": Value("")}
    return events.values_list(*(instead.get(column, column) for column in EVENT_COLUMNS))


def message_previews(ids: Sequence[int], caller: Caller, length: int = _PREVIEW_LENGTH) -> dict[int, MessagePreview]:
    """By id, in the order of `ids`. A message that has been pruned is left out."""
    rows = short_event_rows(Event.objects.filter(id__in=ids), length)
    found = {
        message["event_id"]: {**message, "text": message["text"][:length], "is_cut": len(message["text"]) > length}
        for message in present_messages(rows, caller.device_id)
    }
    return {event_id: found[event_id] for event_id in ids if event_id in found}


def messages_with_parents(ids: Sequence[int], caller: Caller, length: int = _LENGTH_IN_A_LIST) -> list[MessagePreview]:
    """Longer previews. A reply also has the sender and first words of its `parent`."""
    messages = list(message_previews(ids, caller, length).values())
    parent_rows = Event.objects.filter(id__in={message["reply_to"] for message in messages if message["reply_to"]})
    parents = {
        parent["id"]: parent
        for parent in parent_rows.values("id", "actor", text=Left("message__text", _PREVIEW_LENGTH))
    }
    for message in messages:
        message["parent"] = parents.get(message["reply_to"])
        message["parent_is_shown"] = message["reply_to"] in ids
    return messages


def event_previews(ids: Collection[int], caller: Caller) -> list[EventJSON]:
    """Newest first."""
    rows = short_event_rows(Event.objects.filter(id__in=ids).order_by("-id"))
    return [cut_event(event) for event in present_events(rows, caller.device_id)]


def cut_event(event: EventJSON) -> EventJSON:
    if len(text := str(event["data"].get("text", ""))) > _PREVIEW_LENGTH:
        return {**event, "data": {**event["data"], "text": f"{text[:_PREVIEW_LENGTH]}… (cut short on this page)"}}
    return event
