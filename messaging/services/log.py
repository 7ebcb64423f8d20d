from collections.abc import Iterable, Sequence

from messaging.models import Event
from messaging.statements import insert
from messaging.transactions import writing
from messaging.wakeups import EVENTS, wake_on_commit


def append_events(events: Sequence[Event], also_wake: Iterable[str] = ()) -> None:
    """The only way into the log. Sets each event's id."""
    # Its lock is held until commit. Without it, event 8 can appear before 7 and a reader's cursor skips 7.
    with writing():
        insert(events, set_ids=True)
        wake_on_commit([EVENTS, *also_wake])
