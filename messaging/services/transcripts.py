"""Storing what a client has read from a coding tool's transcript."""

from hcom_cli.shared.wire.transcripts import StoredJSON
from messaging.callers import Caller
from messaging.lib.transactions import writing
from messaging.lib.wakeups import transcript_key, wake_on_commit
from messaging.models import Agent
from messaging.models.stays import Share
from messaging.redaction.withholding import withhold
from messaging.secrets.transcripts import mask_entry
from messaging.services.brake import note_edit
from messaging.services.collisions import warn_of_collisions
from messaging.services.exchanges import Entry, store_exchanges, store_steps
from messaging.services.log import append_events
from messaging.services.stays import check_may_upload


def store_entries(caller: Caller, agent: Agent, entries: list[Entry], share: str = "") -> StoredJSON:
    """Merge entries into the agent's exchanges by key, so that a repeat changes nothing."""
    check_may_upload(caller, agent)
    # Only a client that has asked what it may send can know that these entries are from before the stop.
    if agent.stopped_at and not Share.objects.filter(agent=agent, key=share).exists():
        return {"masked": 0, "outlived_agent": True}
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
    return {"masked": masked + withheld, "outlived_agent": False}
