"""What a moderator can do, and the log of it."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.db.models import Model

from bundles.models import Bundle, BundleExchange, BundleFile
from bundles.services import redaction
from hcomsite.models import ModerationEntry
from hcomsite.search import index
from messaging.callers import Caller
from messaging.lib.transactions import writing
from messaging.models import Agent, Device, Exchange, Message, Thread, Token
from messaging.services.agents import stop_agent
from messaging.services.enrolment import revoke_device, revoke_token
from messaging.services.moderation import redact_message, set_locked, set_muted


class Action(NamedTuple):
    model: type[Model]
    label: str
    effect: str
    # Takes the target and the moderator.
    run: Callable[[Any, Caller], object]
    # The search indexes that held what it removes.
    indexes: Sequence[index.Index] = ()


_FOR_GOOD = "A mark stays in its place. This cannot be undone."
_EXCHANGE_EFFECT = f"Its prompt, answer and tool calls leave the transcript, search and every bundle. {_FOR_GOOD}"
_TRANSCRIPTS = (index.PROMPTS, index.STEPS)

ACTIONS = {
    "mute-agent": Action(
        Agent,
        "Mute",
        "It still gets mail, but its messages and bundles are refused.",
        lambda one, _: set_muted(one, True),
    ),
    "unmute-agent": Action(Agent, "Unmute", "It can write again.", lambda one, _: set_muted(one, False)),
    "stop-agent": Action(
        Agent,
        "Stop",
        "It and its subagents leave the bus, and their unread mail is kept. The coding tool itself goes on running.",
        lambda one, caller: stop_agent(caller, str(one), "Stopped by a moderator."),
    ),
    "lock-thread": Action(Thread, "Lock", "Nobody can write in it.", lambda one, _: set_locked(one, True)),
    "unlock-thread": Action(Thread, "Unlock", "It takes messages again.", lambda one, _: set_locked(one, False)),
    "revoke-token": Action(
        Token,
        "Revoke",
        "It stops working at once. This cannot be undone.",
        lambda one, caller: revoke_token(caller, one.pk),
    ),
    "revoke-device": Action(
        Device,
        "Revoke",
        "Its tokens stop working and its agents are stopped. This cannot be undone.",
        lambda one, caller: revoke_device(caller, one.pk),
    ),
    "redact-message": Action(
        Message,
        "Redact",
        f"Its text leaves the API, the pages, search, unread mail and every bundle. {_FOR_GOOD}",
        lambda one, _: redact_message(one),
        [index.MESSAGES],
    ),
    "redact-exchange": Action(
        Exchange, "Redact", _EXCHANGE_EFFECT, lambda one, _: redaction.redact_exchange(one), _TRANSCRIPTS
    ),
    "redact-bundled-exchange": Action(
        BundleExchange, "Redact", _EXCHANGE_EFFECT, lambda one, _: redaction.redact_frozen_exchange(one), _TRANSCRIPTS
    ),
    "redact-file": Action(
        BundleFile,
        "Redact",
        f"Its saved text and diff leave every bundle that holds the same text. {_FOR_GOOD}",
        lambda one, _: redaction.redact_file(one),
    ),
    "redact-bundle": Action(
        Bundle,
        "Redact",
        f"It is emptied, and keeps only its id, author and place in its chain. {_FOR_GOOD}",
        lambda one, _: redaction.redact_bundle(one),
        [index.BUNDLES],
    ),
}


def carry_out(name: str, targets: Sequence[Model], moderator: User, reason: str) -> None:
    """All of them with their log entries, or none."""
    caller = Caller.for_user(moderator)
    with writing():
        for target in targets:
            ACTIONS[name].run(target, caller)
            ModerationEntry.objects.create(moderator=moderator, action=name, target=label_of(target), reason=reason)
        index.scrub(ACTIONS[name].indexes)


def label_of(target: Model) -> str:
    """Names a target without quoting it: the log must not keep what was redacted."""
    name = str(target) if isinstance(target, Agent | Thread) else target.pk
    return f"{target._meta.verbose_name} {name}"
