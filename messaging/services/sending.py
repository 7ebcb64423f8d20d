"""The rules of `hcom send`."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from hcom_cli.shared.wire.messages import ReachJSON, SentJSON
from messaging import limits
from messaging.callers import BIGBOSS, Author, Caller, address, author_of
from messaging.lib.errors import Refused
from messaging.lib.statements import Prepared
from messaging.lib.transactions import writing
from messaging.models import Event, EventType, Intent, Message, Status, Thread
from messaging.models.agents import failure_of
from messaging.redaction.withholding import withhold
from messaging.secrets.masking import Masked, mask_typed
from messaging.services.brake import hear_person, is_persons_word, pause_if_looping, refresh_count
from messaging.services.deliveries import mark_delivered, record_answer
from messaging.services.envelope import check_envelope, parse_intent
from messaging.services.posting import post_message
from messaging.services.recipients import Audience, choose_audience
from messaging.targets import Recipient


class Attachment(NamedTuple):
    bundle_id: str
    summary: str


def send_message(
    caller: Caller,
    *,
    text: str | Masked,
    keep_secrets: bool = False,
    to: Sequence[str] = (),
    intent: str | None = None,
    reply_to: str | int | None = None,
    thread: str | None = None,
    alias: str | None = None,
    attach: Callable[[Author], Attachment] | None = None,
) -> SentJSON:
    """Check and store a message. `attach` runs in the same transaction, once the message has passed its checks.

    A caller that will hold the write lock passes the text through `screen_message` before it takes the lock.
    """
    screened = text if isinstance(text, Masked) else screen_message(text, thread, keep_secrets)
    message = Message(text=screened.text, intent=parse_intent(intent))
    with writing():
        author = author_of(caller, alias)
        _check_rate(author)
        parent, thread, thread_id = check_envelope(caller, intent=message.intent, reply_to=reply_to, thread=thread)
        audience = choose_audience(caller, author, list(to), intent=message.intent, parent=parent, thread_id=thread_id)
        if attach:
            message.bundle_id, message.bundle_summary = attach(author)
        if thread and not thread_id:
            thread_id = Thread.objects.create(name=thread).pk
        message.reply_to_id, message.is_broadcast = parent.id if parent else None, audience.is_broadcast
        failed = {agent.id for agent in audience.agents if agent.status == Status.FAILED}
        if author.agent:
            refresh_count(author.agent)
        event = post_message(
            author, message, audience.recipient_ids(), thread_id, failed, project_id=audience.project_id
        )
        if author.agent:
            audience.paused = pause_if_looping(author.agent, event, audience.agents)
        elif is_persons_word(caller, author, alias):
            hear_person([agent.id for agent in audience.agents])
        if parent and parent.intent == Intent.REQUEST:
            record_answer(author, request_id=parent.id, answer_id=event.pk)
        if parent and author.speaks_for_people:
            # Whoever replies has read the message.
            mark_delivered(None, [parent.id])
    sent = _report(message, audience, caller.device_id)
    if screened.masked:
        sent["masked"] = screened.masked
    return sent


def screen_message(text: str, thread: str | None, keep_secrets: bool = False) -> Masked:
    """Check a message's text, and mask the tokens and private keys in it."""
    if not text or text.isspace():
        raise Refused("empty_text", "The message has no text.")
    if "\0" in text:
        raise Refused("binary_text", "The message holds a NUL byte, so it is binary, not text.")
    if len(text) > limits.MESSAGE_BYTES or len(text.encode()) > limits.MESSAGE_BYTES:
        raise Refused("too_large", "The message is over the limit of 1 MiB.", "Put large files in a bundle.", 413)
    if thread and mask_typed(thread, keep_secrets).masked:
        raise Refused("bad_thread", "The thread's name has the form of a credential.", "Choose another name.")
    return mask_typed(withhold(text), keep_secrets)


@Prepared
def _oldest_allowed_send(name: Any, device_id: Any) -> QuerySet[Event, Any]:
    sent = Event.objects.filter(actor=name, type=EventType.MESSAGE, device=device_id).order_by("-id")
    return sent.values_list("timestamp")[settings.HCOM_RATE_LIMIT - 1 : settings.HCOM_RATE_LIMIT]


def _check_rate(author: Author) -> None:
    if not settings.HCOM_RATE_LIMIT or not author.device_id:
        return
    for (sent_at,) in _oldest_allowed_send.rows(author.name, author.device_id):
        seconds_left = 60 - (timezone.now() - sent_at).total_seconds()
        # More than a minute is left only if the clock has stepped back since that send.
        if 0 < seconds_left <= 60:
            raise Refused(
                "rate_limited",
                f"{author.name} has reached the limit of {settings.HCOM_RATE_LIMIT} messages a minute.",
                f"Wait {math.ceil(seconds_left)} s, or raise HCOM_RATE_LIMIT on the server.",
                429,
            )


def _report(message: Message, audience: Audience, seen_from: str) -> SentJSON:
    reach = reach_of(audience, seen_from)
    delivered_to = [agent["name"] for agent in reach[: len(audience.agents)]]
    sent: SentJSON = {"event_id": message.pk, "delivered_to": delivered_to, "recipients": reach}
    if message.bundle_id:
        sent["bundle_id"] = message.bundle_id
    return sent


def reach_of(audience: Audience, seen_from: str) -> list[ReachJSON]:
    reach = [_reach(agent, seen_from, agent.id in audience.paused) for agent in audience.agents]
    if audience.includes_people:
        reach.append({"name": BIGBOSS, "status": "people", "waits_for_turn": False})
    if audience.bot:
        reach.append({"name": audience.bot, "status": "external", "waits_for_turn": False})
    return reach


def _reach(agent: Recipient, seen_from: str, is_paused: bool) -> ReachJSON:
    is_at_rest = agent.status in (Status.LISTENING, Status.FAILED, Status.BLOCKED)
    reach: ReachJSON = {
        "name": address(agent.name, agent.device_id, seen_from),
        "status": agent.status,
        "waits_for_turn": agent.status == Status.INACTIVE or (is_at_rest and not agent.wakeable),
    }
    if failure := failure_of(agent.status, agent.status_detail):
        reach["failure"] = failure
    if is_paused:
        reach["paused"] = True
    return reach
