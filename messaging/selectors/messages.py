"""Messages as their readers see them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import islice
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from hcom_cli.shared.wire.messages import MailJSON, MessageJSON, RecipientJSON
from messaging.callers import BIGBOSS, Caller, address
from messaging.lib.errors import Refused
from messaging.lib.statements import Prepared
from messaging.limits import LARGEST_ID
from messaging.models import ActorKind, Agent, Delivery, Event, EventType
from messaging.models.agents import failure_of
from messaging.models.messages import delivery_state

REDACTION_MARK = "[redacted by a moderator]"
_IDS_PER_QUERY = 16384


class EventRow(NamedTuple):
    id: int
    type: str
    timestamp: datetime
    actor: str
    actor_kind: str
    device_id: str | None
    agent_name: str | None
    username: str | None
    thread: str | None
    project_id: int | None
    project: str | None
    status: str
    context: str
    detail: str
    data: dict[str, Any]
    intent: str
    reply_to: int | None
    is_broadcast: bool
    bundle_id: str
    retracted: bool
    redacted: bool
    bundle_summary: str
    text: str


EVENT_COLUMNS = (
    *("id", "type", "timestamp", "actor", "actor_kind", "device", "agent__name", "user__username", "thread__name"),
    *("project", "project__name", "status", "context", "detail", "data"),
    *(f"message__{column}" for column in EventRow._fields[EventRow._fields.index("intent") :]),
)


def messages_visible_to(caller: Caller) -> QuerySet[Event]:
    messages = Event.objects.filter(type=EventType.MESSAGE)
    if not caller.bot_name:
        return messages
    own = messages.filter(actor=caller.bot_name, actor_kind=ActorKind.EXTERNAL, device=caller.device_id).values("id")
    return messages.filter(Q(id__in=own) | Q(message__reply_to__in=own))


def find_message(caller: Caller, event_id: int) -> Event:
    """The message's event, with its message, thread and agent."""
    events = messages_visible_to(caller).select_related("message", "thread", "agent").defer("message__text")
    if event_id <= LARGEST_ID and (event := events.filter(pk=event_id).first()):
        return event
    raise Refused("unknown_message", f"There is no message #{event_id}.", "`hcom events` shows their ids.", 404)


def sender_of(event: EventRow, seen_from: str | None) -> str:
    return address(event.actor, event.device_id, seen_from) if event.actor_kind == ActorKind.AGENT else event.actor


def present_message(event: EventRow, seen_from: str | None) -> MailJSON:
    via = None
    if event.actor_kind == ActorKind.EXTERNAL:
        via = address(event.agent_name, event.device_id, seen_from) if event.agent_name else event.username
    return {
        "event_id": event.id,
        "timestamp": event.timestamp,
        "from": sender_of(event, seen_from),
        "sender_kind": event.actor_kind,
        "via": via,
        "device": event.device_id,
        "intent": event.intent,
        "thread": event.thread,
        "reply_to": event.reply_to,
        "reply_id": str(event.id),
        "text": f"{event.text}\n\n{event.bundle_summary}" if event.bundle_summary else event.text,
        "bundle_id": event.bundle_id or None,
        "retracted": event.retracted,
        "redacted": event.redacted,
    }


def present_messages(rows: Iterable[Sequence[Any]], seen_from: str | None) -> list[MessageJSON]:
    """Takes `event_rows`, and adds each recipient's state."""
    events = [EventRow(*row) for row in rows]
    recipients = recipients_of([event.id for event in events], seen_from)
    for event_id, bot in _bots_answered(events).items():
        recipients.setdefault(event_id, []).append(
            {"name": bot, "state": "sent", "delivered_at": None, "answer_id": None}
        )
    return [{**present_message(event, seen_from), "recipients": recipients.get(event.id, [])} for event in events]


def bot_answered(parent_actor: str, parent_kind: str, *, by: str) -> str | None:
    """The bot or script that a reply to this parent is for. It has no delivery, because it has no inbox."""
    is_bot = parent_kind == ActorKind.EXTERNAL and parent_actor.lower() != BIGBOSS
    return parent_actor if is_bot and parent_actor != by else None


def _bots_answered(events: list[EventRow]) -> dict[int, str]:
    parents = Event.objects.filter(id__in={event.reply_to for event in events if event.reply_to})
    rows = parents.values_list("id", "actor", "actor_kind")
    senders: dict[int | None, tuple[str, str]] = {pk: (actor, kind) for pk, actor, kind in rows}
    replies = ((event, senders[event.reply_to]) for event in events if event.reply_to in senders)
    return {event.id: bot for event, parent in replies if (bot := bot_answered(*parent, by=event.actor))}


@Prepared
def _deliveries_of(message_ids: Any) -> QuerySet[Delivery, Any]:
    columns = ["message", "agent__name", "agent__device", "agent__status", "agent__status_detail"]
    columns += ["queued", "delivered_at", "answer_id", "awaits_answer", "paused"]
    return Delivery.objects.filter(message__in=message_ids).order_by("id").values_list(*columns)


def recipients_of(message_ids: Iterable[int], seen_from: str | None) -> dict[int, list[RecipientJSON]]:
    recipients: defaultdict[int, list[RecipientJSON]] = defaultdict(list)
    remaining = iter(message_ids)
    while batch := list(islice(remaining, _IDS_PER_QUERY)):
        for row in _deliveries_of.rows(batch):
            message_id, name, device_id, status, detail, queued, delivered_at, answer_id, awaits_answer, paused = row
            recipient: RecipientJSON = {
                "name": address(name or BIGBOSS, device_id, seen_from),
                "state": delivery_state(
                    queued=queued, delivered=bool(delivered_at), answered=bool(answer_id), paused=paused
                ),
                "delivered_at": delivered_at,
                "answer_id": answer_id,
            }
            if awaits_answer and (failure := failure_of(status, detail)):
                recipient["failure"] = failure
            recipients[message_id].append(recipient)
    return recipients


def messages_sent_by(agent: Agent) -> QuerySet[Event]:
    # The actor's name lets the database use its index.
    return Event.objects.filter(actor=agent.name, type=EventType.MESSAGE, agent=agent)


def mail_for(agent: Agent | None) -> QuerySet[Delivery]:
    """The agent's deliveries, or with None the people's, read or not."""
    return Delivery.objects.filter(agent=agent)


def unread_mail_for_people() -> QuerySet[Delivery]:
    return mail_for(None).filter(queued=True)


def messages_unread_by_people() -> QuerySet[Event]:
    return Event.objects.filter(id__in=unread_mail_for_people().values("message"))


def unanswered_requests(deliveries: QuerySet[Delivery] | None = None) -> QuerySet[Event]:
    """The requests to which some recipient, or one of these deliveries, still owes an answer."""
    deliveries = Delivery.objects.all() if deliveries is None else deliveries
    return Event.objects.filter(id__in=deliveries.filter(awaits_answer=True).values("message"))


def open_requests(caller: Caller, *, owed: bool) -> QuerySet[Event]:
    """The unanswered requests that the caller owes an answer to, or else waits for an answer to."""
    if owed:
        return unanswered_requests(mail_for(caller.agent))
    if caller.agent:
        return requests_awaited_by(caller.agent)
    sender = Q(agent=None, user=caller.user) & (Q() if caller.user else Q(device=caller.device_id))
    return unanswered_requests().filter(sender)


def requests_awaited_by(agent: Agent) -> QuerySet[Event]:
    """The agent's own unanswered requests, and those of the agents that it has taken over."""
    return unanswered_requests().filter(Q(message__heir=agent) | Q(agent=agent, message__heir=None))
