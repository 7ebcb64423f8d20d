"""Messages and events as the pages show them: cut to a length, and with their parents and bundles."""

from collections.abc import Collection, Sequence
from typing import Any

from django.db import connection
from django.db.models import QuerySet, Value
from django.db.models.functions import Left

from bundles.selectors.cards import bundle_cards
from hcom_cli.shared.wire.events import EventJSON
from messaging.callers import Caller
from messaging.models import Event
from messaging.selectors.events import present_events
from messaging.selectors.messages import EVENT_COLUMNS, present_messages

LENGTH_IN_A_LIST = 4000
LENGTH_OF_A_GIST = 600
_CHAIN_ANCESTORS, _CHAIN_REPLIES = 15, 30

Shown = dict[str, Any]


def short_event_rows(events: QuerySet[Event], length: int = LENGTH_OF_A_GIST) -> QuerySet[Event, Any]:
    """Like `event_rows`, but a long text never leaves the database whole. A card stands for a bundle's summary."""
    instead = {"message__text": Left("message__text", length + 1), "message__bundle_summary": Value("")}
    return events.values_list(*(instead.get(column, column) for column in EVENT_COLUMNS))


def brief_messages(ids: Sequence[int], caller: Caller, length: int = LENGTH_OF_A_GIST) -> list[Shown]:
    """In the order of `ids`."""
    found = {
        message["event_id"]: {**message, "text": message["text"][:length], "is_cut": len(message["text"]) > length}
        for message in present_messages(short_event_rows(Event.objects.filter(id__in=ids), length), caller.device_id)
    }
    return [found[event_id] for event_id in ids if event_id in found]


def full_messages(ids: Sequence[int], caller: Caller, length: int = LENGTH_IN_A_LIST) -> list[Shown]:
    messages = brief_messages(ids, caller, length)
    # Id 0 is no message. With it the same queries run on every page, replies or none.
    parent_rows = Event.objects.filter(id__in={message["reply_to"] or 0 for message in messages})
    parents = {
        parent["id"]: parent
        for parent in parent_rows.values("id", "actor", text=Left("message__text", LENGTH_OF_A_GIST))
    }
    cards = bundle_cards({message["bundle_id"] or "" for message in messages})
    for message in messages:
        message["parent"], message["bundle"] = parents.get(message["reply_to"]), cards.get(message["bundle_id"])
        message["parent_is_shown"] = message["reply_to"] in ids
    return messages


def brief_events(ids: Collection[int], caller: Caller) -> list[EventJSON]:
    """Newest first."""
    return [
        cut_event(event)
        for event in present_events(
            short_event_rows(Event.objects.filter(id__in=ids)).order_by("-id"), caller.device_id
        )
    ]


def cut_event(event: EventJSON) -> EventJSON:
    if len(text := str(event["data"].get("text", ""))) > LENGTH_OF_A_GIST:
        return {**event, "data": {**event["data"], "text": f"{text[:LENGTH_OF_A_GIST]}… (cut short on this page)"}}
    return event


def reply_chain(event_id: int) -> tuple[list[int], list[int], bool]:
    """The nearest ancestors of a message and the nearest replies below it, oldest first; and if there are more."""
    with connection.cursor() as cursor:
        cursor.execute(
            """
            WITH RECURSIVE
                up (id) AS (
                    SELECT reply_to_id FROM messaging_message WHERE event_id = %s
                    UNION ALL SELECT reply_to_id FROM messaging_message JOIN up ON event_id = up.id
                ),
                down (id) AS (
                    SELECT event_id FROM messaging_message WHERE reply_to_id = %s
                    UNION ALL SELECT event_id FROM messaging_message JOIN down ON reply_to_id = down.id
                )
            SELECT id FROM (SELECT id FROM up WHERE id IS NOT NULL LIMIT %s) AS above
            UNION ALL SELECT id FROM (SELECT id FROM down LIMIT %s) AS below
            """,
            [event_id, event_id, _CHAIN_ANCESTORS, _CHAIN_REPLIES + 1],
        )
        ids = [found for (found,) in cursor.fetchall()]
    replies = [found for found in ids if found > event_id]
    ancestors = sorted(found for found in ids if found < event_id)
    return ancestors, sorted(replies[:_CHAIN_REPLIES]), len(replies) > _CHAIN_REPLIES
