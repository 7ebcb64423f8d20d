"""A message among those that it answers and those that answer it."""

from typing import NamedTuple

from django.db import connection

from messaging import limits
from messaging.callers import Caller
from messaging.selectors.previews import MessagePreview, messages_with_parents

_ANCESTORS, _REPLIES = 15, 30
_NEAREST = """
    WITH RECURSIVE
        up (id) AS (
            SELECT reply_to_id FROM messaging_message WHERE event_id = %(id)s
            UNION ALL SELECT reply_to_id FROM messaging_message JOIN up ON event_id = up.id
        ),
        down (id) AS (
            SELECT event_id FROM messaging_message WHERE reply_to_id = %(id)s
            UNION ALL SELECT event_id FROM messaging_message JOIN down ON reply_to_id = down.id
        )
    SELECT id FROM (SELECT id FROM up WHERE id IS NOT NULL LIMIT %(ancestors)s) AS above
    UNION ALL SELECT id FROM (SELECT id FROM down LIMIT %(replies)s) AS below
"""


class ReplyChain(NamedTuple):
    # The message that was asked for, with its whole text.
    subject: MessagePreview
    # The subject, its nearest ancestors and the nearest replies below it, oldest first.
    messages: list[MessagePreview]
    has_more_replies: bool


def reply_chain(event_id: int, caller: Caller) -> ReplyChain:
    with connection.cursor() as cursor:
        cursor.execute(_NEAREST, {"id": event_id, "ancestors": _ANCESTORS, "replies": _REPLIES + 1})
        nearest = [found for (found,) in cursor.fetchall()]
    replies = [found for found in nearest if found > event_id]
    others = [found for found in nearest if found < event_id] + replies[:_REPLIES]
    [subject] = messages_with_parents([event_id], caller, limits.MESSAGE_BYTES)
    messages = sorted([subject, *messages_with_parents(others, caller)], key=lambda message: message["event_id"])
    for message in messages:
        message["parent_is_shown"] = message["reply_to"] in (event_id, *others)
    return ReplyChain(subject, messages, len(replies) > _REPLIES)
