"""Carrying out a moderator's action, and the log of it."""

from collections.abc import Sequence

from django.contrib.auth.models import User
from django.db.models import Model

from bundles.models import BundleExchange
from hcomsite.models import ModerationEntry
from messaging.callers import Caller
from messaging.lib.admin.actions import ACTIONS
from messaging.lib.search_index import scrub
from messaging.models import Agent, Exchange, Thread
from messaging.redaction.withholding import withhold
from messaging.services.idempotency import create_once


def carry_out(name: str, targets: Sequence[Model], moderator: User, reason: str, key: str) -> None:
    """All of them with their log entries, or none. With a `key` that has been used, nothing is done again."""
    action, caller = ACTIONS[name], Caller.for_user(moderator)
    if action.prepare:
        for target in targets:
            action.prepare(target)

    def run_and_log() -> bool:
        for target in targets:
            action.run(target, caller)
            log_action(moderator, name, label_of(target), reason)
        scrub(action.indexes)
        return True

    create_once(key, key, run_and_log)


def log_action(moderator: User, action: str, target: str, reason: str) -> ModerationEntry:
    return ModerationEntry.objects.create(moderator=moderator, action=action, target=target, reason=withhold(reason))


def label_of(target: Model) -> str:
    """Names a target as its page does, without quoting it: the log must not keep what was redacted."""
    if isinstance(target, Exchange):
        return f"exchange {target.position} of {target.agent}"
    if isinstance(target, BundleExchange):
        return f"exchange {target.position} of {target.bundle_id}"
    name = str(target) if isinstance(target, Agent | Thread) else target.pk
    return f"{target._meta.verbose_name} {name}"
