from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from django.db.models import QuerySet

from hcom_cli.shared.wire.messages import MailJSON, MessageJSON
from messaging import limits
from messaging.callers import Caller
from messaging.lib.statements import Prepared
from messaging.models import Delivery, Event
from messaging.selectors.events import event_rows
from messaging.selectors.messages import EventRow, present_message, present_messages

_ROWS_PER_BATCH = 2000


class Reader(NamedTuple):
    agent_id: int
    device_id: str
    project_id: int | None = None


class Inbox(NamedTuple):
    mail: list[MailJSON]
    has_more: bool


def _unread(*, after: Any, paused: Any, **agents: Any) -> QuerySet[Delivery, Any]:
    deliveries = Delivery.objects.filter(queued=True, message__gt=after, paused__in=paused, **agents)
    return deliveries.order_by("agent", "message_id").values_list("agent", "message", "message__size")


@Prepared
def _unread_by_one(agent_id: Any, after: Any, paused: Any) -> QuerySet[Delivery, Any]:
    return _unread(agent=agent_id, after=after, paused=paused)[: limits.PAGE_ROWS + 1]


@Prepared
def _unread_by_many(agent_ids: Any, after: Any, paused: Any) -> QuerySet[Delivery, Any]:
    return _unread(agent__in=agent_ids, after=after, paused=paused)[:_ROWS_PER_BATCH]


@Prepared
def _events(ids: Any) -> QuerySet[Event, Any]:
    return event_rows(Event.objects.filter(id__in=ids))


def inboxes(readers: list[Reader], after: int = 0, *, brake: bool = False) -> dict[Reader, Inbox]:
    """The first page of undelivered mail for each reader that has any. A broadcast wakes many readers at once."""
    agent_ids = [reader.agent_id for reader in readers]
    statement, who = (_unread_by_one, agent_ids[0]) if len(readers) == 1 else (_unread_by_many, agent_ids)
    unread = statement.rows(who, after, [False] if brake else [False, True])
    if not unread:
        return {}
    pages: defaultdict[int, list[int]] = defaultdict(list)
    sizes: defaultdict[int, int] = defaultdict(int)
    has_more = {unread[-1][0]} if len(unread) == _ROWS_PER_BATCH else set()
    for agent_id, message_id, size in unread:
        if len(pages[agent_id]) == limits.PAGE_ROWS or sizes[agent_id] >= limits.PAGE_TEXT:
            has_more.add(agent_id)
        else:
            pages[agent_id].append(message_id)
            sizes[agent_id] += size
    events = {row[0]: EventRow(*row) for row in _events.rows(list({pk for page in pages.values() for pk in page}))}
    return {
        reader: Inbox(
            [_mail(events[pk], reader) for pk in pages[reader.agent_id] if pk in events],
            reader.agent_id in has_more,
        )
        for reader in readers
        if reader.agent_id in pages
    }


def _mail(event: EventRow, reader: Reader) -> MailJSON:
    mail = present_message(event, reader.device_id)
    _name_other_project(mail, event, reader.project_id)
    return mail


def present_to(caller: Caller, rows: Collection[Sequence[Any]]) -> list[MessageJSON]:
    """`present_messages`, in which an agent sees another project named, as it does in its inbox."""
    messages = present_messages(rows, caller.device_id)
    if caller.agent:
        for message, row in zip(messages, rows, strict=True):
            _name_other_project(message, EventRow(*row), caller.agent.project_id)
    return messages


def _name_other_project(mail: MailJSON, event: EventRow, readers_project_id: int | None) -> None:
    if event.agent_name and event.project and event.project_id != readers_project_id:
        mail["other_project"] = event.project
