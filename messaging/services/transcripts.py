"""Storing what a client has read from a coding tool's transcript."""

from datetime import timedelta
from itertools import takewhile

from hcom_cli.shared.wire.transcripts import StoredJSON
from messaging.callers import Caller
from messaging.lib.errors import Refused
from messaging.lib.transactions import writing
from messaging.models import Agent
from messaging.secrets.transcripts import mask_entry
from messaging.services.collisions import warn_of_collisions
from messaging.services.exchanges import PROMPT, Entry, store_exchanges, store_steps
from messaging.services.log import append_events
from messaging.services.subscriptions import notify_subscribers

# A tool writes its last records just after the hook that stops its agent, and by a clock that is not ours.
_GRACE_AFTER_STOP = timedelta(seconds=10)


def store_entries(caller: Caller, agent: Agent, entries: list[Entry]) -> StoredJSON:
    """Merge entries into the agent's exchanges by key, so that a repeat changes nothing."""
    if caller.user or not caller.controls(agent):
        raise Refused("forbidden", f"This credential cannot write the transcript of {agent}.", status=403)
    given = len(entries)
    if agent.stopped_at:
        end = agent.stopped_at + _GRACE_AFTER_STOP
        entries = list(takewhile(lambda entry: (entry.get("timestamp") or end) <= end, entries))
    masked = sum(mask_entry(entry) for entry in entries)
    with writing():
        exchanges = store_exchanges(agent, entries)
        # A moderator's redaction must survive the client's next upload.
        step_entries = [e for e in entries if e["kind"] != PROMPT and not exchanges[e["exchange"]].redacted]
        events, withheld = store_steps(agent, exchanges, step_entries)
        if events:
            append_events(events)
            notify_subscribers(events)
            warn_of_collisions(agent, [event for event in events if event.is_edit])
    return {"masked": masked + withheld, "outlived_agent": len(entries) < given}
