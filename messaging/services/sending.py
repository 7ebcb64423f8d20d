"""The rules of `hcom send`."""

import math
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, NotRequired, TypedDict

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from messaging import limits
from messaging.callers import BIGBOSS, Author, Caller, address, author_of
from messaging.errors import Refused
from messaging.models import Event, EventType, Intent, Message, Status, Thread
from messaging.selectors.messages import find_message
from messaging.statements import Prepared
from messaging.transactions import writing

from .deliveries import record_answer
from .posting import post_message
from .recipients import Audience, choose_audience
from .subscriptions import notify_subscribers

_THREAD_NAME = re.compile(rf"[\w-]{{1,{limits.THREAD_NAME_LENGTH}}}")
_REPLY_TO = re.compile(r"#?([0-9]{1,18})(?::([A-Za-z]{4}))?")


class Attachment(NamedTuple):
    bundle_id: str
    summary: str


class ReachJSON(TypedDict):
    name: str
    status: str
    # True if nothing will wake the recipient, so that the mail waits until its next turn.
    waits_for_turn: bool


class SentJSON(TypedDict):
    event_id: int
    delivered_to: list[str]
    recipients: list[ReachJSON]
    bundle_id: NotRequired[str]


def send_message(
    caller: Caller,
    *,
    text: str,
    to: Sequence[str] = (),
    intent: str | None = None,
    reply_to: str | int | None = None,
    thread: str | None = None,
    alias: str | None = None,
    attach: Callable[[Author], Attachment] | None = None,
) -> SentJSON:
    """Check and store a message. `attach` runs in the same transaction, once the message has passed its checks."""
    _check_text(text)
    message = Message(text=text, intent=_parse_intent(intent))
    with writing():
        author = author_of(caller, alias)
        _check_rate(author)
        parent = None if reply_to is None else _find_parent(caller, str(reply_to))
        if message.intent == Intent.ACK:
            _check_ack(parent)
        existing = _find_thread(thread, parent)
        audience = choose_audience(caller, list(to), intent=message.intent, parent=parent, thread=existing)
        if attach:
            message.bundle_id, message.bundle_summary = attach(author)
        message.reply_to_id = parent.pk if parent else None
        message.is_broadcast = audience.is_broadcast
        recipient_ids = [*(agent.id for agent in audience.agents), *([None] if audience.includes_people else [])]
        event = post_message(
            author, message, recipient_ids, existing or (Thread.objects.create(name=thread) if thread else None)
        )
        if parent and parent.message.intent == Intent.REQUEST:
            record_answer(author, request_id=parent.pk, answer_id=event.pk)
        notify_subscribers([event])
    return _report(message, audience, caller.device_id)


def _check_text(text: str) -> None:
    if not text or text.isspace():
        raise Refused("empty_text", "The message has no text.")
    if "\0" in text:
        raise Refused("binary_text", "The message holds a NUL byte, so it is binary, not text.")
    if len(text) > limits.MESSAGE_BYTES or len(text.encode()) > limits.MESSAGE_BYTES:
        raise Refused("too_large", "The message is over the limit of 1 MiB.", "Put large files in a bundle.", 413)


def _parse_intent(typed: str | None) -> str:
    intent = Intent.INFORM.value if typed is None else typed.strip().lower()
    if intent not in ("inform", "request", "ack"):
        raise Refused("bad_intent", f"{intent[:40]!r} is not an intent.", f"Use {', '.join(Intent.values)}.")
    return intent


@Prepared
def _oldest_allowed_send(name: Any, device_id: Any) -> QuerySet[Event, Any]:
    sent = Event.objects.filter(actor=name, type=EventType.MESSAGE, device=device_id).order_by("-id")
    return sent.values_list("timestamp")[settings.HCOM_RATE_LIMIT - 1 : settings.HCOM_RATE_LIMIT]


def _check_rate(author: Author) -> None:
    if not settings.HCOM_RATE_LIMIT or not author.device_id:
        return
    for (sent_at,) in _oldest_allowed_send.rows(author.name, author.device_id):
        if (seconds_left := 60 - (timezone.now() - sent_at).total_seconds()) > 0:
            raise Refused(
                "rate_limited",
                f"{author.name} has reached the limit of {settings.HCOM_RATE_LIMIT} messages a minute.",
                f"Wait {math.ceil(seconds_left)} s, or raise HCOM_RATE_LIMIT on the server.",
                429,
            )


def _find_parent(caller: Caller, typed: str) -> Event:
    found = _REPLY_TO.fullmatch(typed.strip())
    if not found:
        raise Refused("bad_reply_to", f"{typed[:40]!r} is not a message id.", "Write 123 or 123:BOXE.")
    try:
        parent = find_message(caller, int(found[1]))
    except Refused as missing:
        raise Refused("bad_reply_to", missing.detail, missing.hint) from None
    if found[2] and found[2].upper() != parent.device_id:
        raise Refused(
            "bad_reply_to",
            f"Message #{parent.pk} did not come from device {found[2].upper()}.",
            f"Ids are the same on every device: --reply-to {parent.pk} is enough.",
        )
    return parent


def _check_ack(parent: Event | None) -> None:
    if parent is None:
        raise Refused("ack_without_parent", "An ack needs --reply-to, with the id of the request that it answers.")
    if parent.message.intent != Intent.REQUEST:
        raise Refused(
            "ack_of_no_request",
            f"Cannot ack #{parent.pk}: it is an {parent.message.intent}, not a request.",
            "Reply without --intent ack.",
        )


def _find_thread(name: str | None, parent: Event | None) -> Thread | None:
    """The thread that the message joins, if it exists already."""
    if name is None:
        thread = parent.thread if parent else None
    elif _THREAD_NAME.fullmatch(name):
        thread = Thread.objects.filter(name=name).first()
    else:
        raise Refused(
            "bad_thread",
            f"{name[:80]!r} cannot be a thread's name.",
            f"Use 1 to {limits.THREAD_NAME_LENGTH} letters, digits, '-' or '_'.",
        )
    if thread and thread.locked:
        raise Refused(
            "thread_locked", f"A moderator has locked the thread {thread.name}.", "Use another --thread.", 403
        )
    return thread


def _report(message: Message, audience: Audience, seen_from: str) -> SentJSON:
    reach: list[ReachJSON] = [
        {
            "name": address(agent.name, agent.device_id, seen_from),
            "status": agent.status,
            "waits_for_turn": agent.status == Status.INACTIVE
            or (agent.status == Status.LISTENING and not agent.wakeable),
        }
        for agent in audience.agents
    ]
    sent: SentJSON = {"event_id": message.pk, "delivered_to": [agent["name"] for agent in reach], "recipients": reach}
    if audience.includes_people:
        reach.append({"name": BIGBOSS, "status": "people", "waits_for_turn": False})
    if message.bundle_id:
        sent["bundle_id"] = message.bundle_id
    return sent
