from collections.abc import Iterable, Sequence

from messaging.lib.statements import insert
from messaging.lib.transactions import writing
from messaging.lib.wakeups import EVENTS, wake_on_commit
from messaging.models import Event


def append_events(events: Sequence[Event], also_wake: Iterable[str] = ()) -> None:
    """The only way into the log. Sets each event's id."""
    # The write lock is held until commit, or event 8 could appear before 7 and a reader's cursor would skip 7.
    with writing():
        insert(events, set_ids=True)
        wake_on_commit([EVENTS, *also_wake])
