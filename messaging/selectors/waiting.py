"""How much mail the people have not read, and how many requests are open."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from django.db.models import Count, Max, QuerySet

from messaging.models import Event, Thread
from messaging.selectors.messages import messages_unread_by_people, unanswered_requests, unread_mail_for_people
from messaging.selectors.previews import MessagePreview


class Waiting(NamedTuple):
    total: int = 0
    newest_id: int | None = None


class ThreadCounts(NamedTuple):
    unread: Waiting
    open: Waiting


def unread_mail() -> Waiting:
    return Waiting(**unread_mail_for_people().aggregate(newest_id=Max("message"), total=Count("message")))


def thread_counts(threads: Sequence[Thread]) -> list[ThreadCounts]:
    unread = _by_thread(messages_unread_by_people())
    unanswered = _by_thread(unanswered_requests())
    return [ThreadCounts(unread.get(one.pk, Waiting()), unanswered.get(one.pk, Waiting())) for one in threads]


def thread_rows(
    threads: Sequence[Thread], previews: Mapping[int, MessagePreview]
) -> list[tuple[Thread, MessagePreview | None, ThreadCounts]]:
    """What messaging/parts/thread_rows.html shows: each thread, its latest message and its counts."""
    counted = zip(threads, thread_counts(threads), strict=True)
    return [(thread, previews.get(thread.last_event_id), counts) for thread, counts in counted]


def _by_thread(events: QuerySet[Event]) -> dict[Any, Waiting]:
    # Not narrowed to some threads: the database would then read their whole history, and not just what waits.
    rows = events.values_list("thread").annotate(Count("id"), Max("id"))
    return {thread_id: Waiting(total, newest_id) for thread_id, total, newest_id in rows}
