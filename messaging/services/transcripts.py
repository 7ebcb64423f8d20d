"""Storing what a client has read from a coding tool's transcript."""

from collections.abc import Iterator

from django.db import connection

from hcom_cli.shared.wire.transcripts import StoredJSON
from messaging.callers import Caller
from messaging.lib.transactions import writing
from messaging.lib.wakeups import transcript_key, wake_on_commit
from messaging.models import Agent
from messaging.models.stays import Share
from messaging.redaction.withholding import withhold
from messaging.secrets.transcripts import TEXT_FIELDS, mask_entry
from messaging.services.brake import note_edit
from messaging.services.collisions import warn_of_collisions
from messaging.services.exchanges import Entry, store_exchanges, store_steps
from messaging.services.log import append_events
from messaging.services.stays import check_may_upload

# Text is indexed for search under the write lock, which PostgreSQL does far more slowly. Each takes under 0.1 s.
_CHARACTERS_PER_WRITE = {"sqlite": 1_000_000, "postgresql": 200_000}
# What a row costs beyond its text.
_CHARACTERS_PER_ROW = 2000


def store_entries(caller: Caller, agent: Agent, entries: list[Entry], share: str = "") -> StoredJSON:
    """Merge entries into the agent's exchanges by key, so that a repeat changes nothing.

    A large upload is several writes, between which others get their turn. If it fails midway, a repeat completes it.
    """
    check_may_upload(caller, agent)
    # Only a client that has asked what it may send can know that these entries are from before the stop.
    if agent.stopped_at and not Share.objects.filter(agent=agent, key=share).exists():
        return {"masked": 0, "outlived_agent": True}
    return {"masked": sum(_store_part(agent, part) for part in _parts_of(entries)), "outlived_agent": False}


def _parts_of(entries: list[Entry]) -> Iterator[list[Entry]]:
    part: list[Entry] = []
    size = 0
    for entry in entries:
        if size >= _CHARACTERS_PER_WRITE[connection.vendor]:
            yield part
            part, size = [], 0
        part.append(entry)
        size += _CHARACTERS_PER_ROW * (1 + len(entry.get("edits", ())))
        size += sum(len(entry.get(field, "")) for field in TEXT_FIELDS)
    yield part


def _store_part(agent: Agent, entries: list[Entry]) -> int:
    """Returns how many credentials it masked."""
    entries = withhold(entries, agent.pk)
    masked = sum(mask_entry(entry) for entry in entries)
    with writing():
        exchanges = store_exchanges(agent, entries)
        events, withheld = store_steps(agent, exchanges, entries)
        wake_on_commit([transcript_key(agent.pk)])
        if events:
            append_events(events)
        if edits := [event for event in events if event.is_edit]:
            warn_of_collisions(agent, edits)
            note_edit(agent)
    return masked + withheld
