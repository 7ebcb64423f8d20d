"""A message's intent, parent and thread."""

import re
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.db.models.functions import Coalesce

from messaging import limits
from messaging.callers import Author, Caller
from messaging.lib.errors import Refused
from messaging.lib.statements import Prepared
from messaging.models import Event, EventType, Intent, Thread
from messaging.selectors.messages import messages_visible_to

_INTENTS = tuple(Intent.values)
_THREAD_NAME = re.compile(rf"[\w-]{{1,{limits.THREAD_NAME_LENGTH}}}")
_REPLY_TO = re.compile(r"#?([0-9]{1,18})(?::([A-Za-z]{4}))?")


class Parent(NamedTuple):
    """As much of the message that is replied to as a send needs."""

    id: int
    actor: str
    actor_kind: str
    # The sender, or whoever has taken over from it.
    agent_id: int | None
    device_id: str | None
    intent: str
    thread: str | None

    def is_by(self, author: Author) -> bool:
        if author.own_agent:
            return (self.actor_kind, self.agent_id) == (author.kind, author.own_agent.pk)
        return (self.actor, self.actor_kind, self.device_id) == (author.name, author.kind, author.device_id)


class Envelope(NamedTuple):
    parent: Parent | None
    thread: str | None
    # None also for a thread that this message will begin.
    thread_id: int | None


def check_envelope(caller: Caller, *, intent: str, reply_to: str | int | None, thread: str | None) -> Envelope:
    """A reply is in its parent's thread, unless it names another."""
    parent = None if reply_to is None else find_parent(caller, str(reply_to))
    if intent == Intent.ACK:
        check_ack(parent)
    thread = parent.thread if parent and thread is None else thread
    return Envelope(parent, thread, None if thread is None else find_open_thread(thread))


def parse_intent(typed: str | None) -> str:
    intent = Intent.INFORM.value if typed is None else typed.strip().lower()
    if intent not in _INTENTS:
        raise Refused("bad_intent", f"{intent[:40]!r} is not an intent.", f"Use {', '.join(_INTENTS)}.")
    return intent


@Prepared
def _parent(event_id: Any) -> QuerySet[Event, Any]:
    parent = Event.objects.filter(pk=event_id, type=EventType.MESSAGE)
    agent = Coalesce("message__heir", "agent")
    return parent.values_list("id", "actor", "actor_kind", agent, "device", "message__intent", "thread__name")


def find_parent(caller: Caller, typed: str) -> Parent:
    found = _REPLY_TO.fullmatch(typed.strip())
    if not found:
        raise Refused("bad_reply_to", f"{typed[:40]!r} is not a message id.", "Write 123 or 123:BOXE.")
    event_id, device_id = int(found[1]), found[2] and found[2].upper()
    rows = _parent.rows(event_id)
    if not rows or (caller.bot_name and not messages_visible_to(caller).filter(pk=event_id).exists()):
        raise Refused("bad_reply_to", f"There is no message #{event_id}.", "`hcom events` shows their ids.")
    parent = Parent(*rows[0])
    if device_id not in (None, parent.device_id):
        raise Refused(
            "bad_reply_to",
            f"Message #{event_id} did not come from device {device_id}.",
            f"Ids are the same on every device: --reply-to {event_id} is enough.",
        )
    return parent


def check_ack(parent: Parent | None) -> None:
    if parent is None:
        raise Refused("ack_without_parent", "An ack needs --reply-to, with the id of the request that it answers.")
    if parent.intent != Intent.REQUEST:
        raise Refused(
            "ack_of_no_request",
            f"Cannot ack #{parent.id}: it is an {parent.intent}, not a request.",
            "Reply without --intent ack.",
        )


@Prepared
def _thread(name: Any) -> QuerySet[Thread, Any]:
    return Thread.objects.filter(name=name).values_list("id", "locked")


def find_open_thread(name: str) -> int | None:
    """The thread's id, or None if it is new."""
    if not _THREAD_NAME.fullmatch(name):
        raise Refused(
            "bad_thread",
            f"{name[:80]!r} cannot be a thread's name.",
            f"Use 1 to {limits.THREAD_NAME_LENGTH} letters, digits, '-' or '_'.",
        )
    for thread_id, locked in _thread.rows(name):
        if locked:
            raise Refused("thread_locked", f"A moderator has locked the thread {name}.", "Use another --thread.", 403)
        return int(thread_id)
    return None
