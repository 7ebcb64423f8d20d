"""Carrying out a moderator's action, and the log of it."""

from collections.abc import Sequence

from django.contrib.auth.models import User
from django.db.models import Model

from hcomsite.models import ModerationEntry
from messaging.callers import Caller
from messaging.lib.admin.actions import ACTIONS
from messaging.lib.search_index import scrub
from messaging.lib.transactions import writing
from messaging.models import Agent, Thread
from messaging.redaction.withholding import withhold


def carry_out(name: str, targets: Sequence[Model], moderator: User, reason: str) -> None:
    """All of them with their log entries, or none."""
    action, caller = ACTIONS[name], Caller.for_user(moderator)
    if action.prepare:
        for target in targets:
            action.prepare(target)
    with writing():
        for target in targets:
            action.run(target, caller)
            log_action(moderator, name, label_of(target), reason)
        scrub(action.indexes)


def log_action(moderator: User, action: str, target: str, reason: str) -> ModerationEntry:
    return ModerationEntry.objects.create(moderator=moderator, action=action, target=target, reason=withhold(reason))


def label_of(target: Model) -> str:
    """Names a target without quoting it: the log must not keep what was redacted."""
    name = str(target) if isinstance(target, Agent | Thread) else target.pk
    return f"{target._meta.verbose_name} {name}"
