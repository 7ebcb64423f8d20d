"""Telling two agents that they are editing the same file."""

from datetime import timedelta

from django.utils import timezone

from messaging.models import Agent, Event
from messaging.services.posting import post_notice

WINDOW = timedelta(seconds=30)
# An edit that is uploaded later than this is history, not a warning's worth.
_FRESH_FOR = timedelta(minutes=5)
_EDITS_TO_LOOK_AT = 200


def warn_of_collisions(agent: Agent, edits: list[Event]) -> None:
    fresh = [edit for edit in edits if timezone.now() - edit.timestamp <= _FRESH_FOR]
    # Each edit costs a query under the write lock, and one upload can hold thousands.
    for edit in fresh[-_EDITS_TO_LOOK_AT:]:
        same_name = Event.objects.filter(is_edit=True, file_name=edit.file_name, id__lt=edit.pk)
        earlier = [
            other
            for other in same_name.select_related("agent").order_by("-id")[:_EDITS_TO_LOOK_AT]
            if (other.detail, other.device_id) == (edit.detail, edit.device_id)
        ]
        for rival in {other.agent for other in earlier if other.agent and _collide(edit, other)}:
            if rival.stopped_at is None and not _were_told(agent, rival, earlier, edit):
                post_notice(
                    [agent.pk, rival.pk],
                    f"{rival.name} and {agent.name} both edited {edit.detail!r} within {WINDOW.seconds} seconds. "
                    "Read it again before you change it, and agree who goes on.",
                )


def _collide(one: Event, other: Event) -> bool:
    return one.agent_id != other.agent_id and abs(one.timestamp - other.timestamp) <= WINDOW


def _were_told(agent: Agent, rival: Agent, earlier: list[Event], edit: Event) -> bool:
    """True if the two have collided on this file a short while ago."""
    recent = [other for other in earlier if abs(edit.timestamp - other.timestamp) <= _FRESH_FOR]
    mine, theirs = ([other for other in recent if other.agent_id == who.pk] for who in (agent, rival))
    return any(_collide(one, other) for one in mine for other in theirs)
