"""Messages and events as the pages show them, with long texts cut short."""

from collections.abc import Collection, Sequence
from typing import Any

from django.db.models import Count, Q, QuerySet, Value
from django.db.models.functions import Left

from hcom_cli.shared.wire.events import EventJSON
from messaging.callers import BIGBOSS, Caller, address
from messaging.models import ActorKind, Delivery, Event, Intent, Message
from messaging.selectors.events import present_events
from messaging.selectors.messages import EVENT_COLUMNS, present_messages

_LENGTH_IN_A_LIST = 4000
_PREVIEW_LENGTH = 600

# The keys of MessageJSON, `is_cut`, and those that `_add_standing` names.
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
    _add_standing(found, caller)
    return {event_id: found[event_id] for event_id in ids if event_id in found}


def _add_standing(messages: dict[int, MessagePreview], caller: Caller) -> None:
    """What each message still waits for, and which of its recipients have stopped without dealing with it."""
    pending = Delivery.objects.filter(Q(awaits_answer=True) | Q(queued=True), message__in=messages)
    columns = ("message", "agent__name", "agent__device", "awaits_answer", "agent__stopped_at")
    copies = {
        (event_id, address(name or BIGBOSS, device_id, caller.device_id)): (awaits_answer, stopped_at)
        for event_id, name, device_id, awaits_answer, stopped_at in pending.values_list(*columns)
    }
    username = caller.user.get_username() if caller.user else None
    for event_id, message in messages.items():
        recipients = message["recipients"]
        for recipient in recipients:
            recipient["owes_answer"], recipient["stopped_at"] = copies.get((event_id, recipient["name"]), (False, None))
        people: dict[str, Any] = next((recipient for recipient in recipients if recipient["name"] == BIGBOSS), {})
        is_open = any(recipient["owes_answer"] for recipient in recipients)
        # A bot is "sent" a reply, and never owes an answer.
        is_unanswered = any(recipient["state"] not in ("answered", "sent") for recipient in recipients)
        message |= {
            "is_open": is_open,
            "is_closed": message["intent"] == Intent.REQUEST
            and is_unanswered
            and not (is_open or message["retracted"]),
            "is_unread": people.get("state") == "queued",
            "asks_people": people.get("owes_answer", False),
            "is_own": (message["sender_kind"], message["from"]) == (ActorKind.HUMAN, username),
        }


def messages_with_parents(ids: Sequence[int], caller: Caller, length: int = _LENGTH_IN_A_LIST) -> list[MessagePreview]:
    """Longer previews. Each has its `reply_count`, and a reply has the sender and first words of its `parent`."""
    messages = list(message_previews(ids, caller, length).values())
    parent_rows = Event.objects.filter(id__in={message["reply_to"] for message in messages if message["reply_to"]})
    parents = {
        parent["id"]: parent
        for parent in parent_rows.values("id", "actor", text=Left("message__text", _PREVIEW_LENGTH))
    }
    reply_counts = dict(Message.objects.filter(reply_to__in=ids).values_list("reply_to").annotate(Count("pk")))
    for message in messages:
        message["reply_count"] = reply_counts.get(message["event_id"], 0)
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
