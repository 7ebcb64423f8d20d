"""Reacting to events after their commit, outside the write lock."""

import time
from abc import ABC, abstractmethod

from messaging.lib.transactions import writing
from messaging.models import Cursor
from messaging.selectors.events import last_event_id

EVENTS_PER_READ = 500
# Storing a cursor is a commit, which senders would queue behind if it followed each event.
_STORE_EVERY_SECONDS = 5


class LogReader(ABC):
    """Goes through the log from its stored cursor, or from the start if it has none.

    The stored cursor lags, so after a crash, or beside another process, `read` gets events again. To act on each
    exactly once, a reader keeps `heard_until` for each of its listeners, and moves that in the transaction that acts.
    """

    name: str
    # For a server, which otherwise steps within milliseconds of each event.
    seconds_between_steps: float = 0

    def __init__(self) -> None:
        stored = Cursor.objects.filter(pk=self.name).values_list("position", flat=True).first() or 0
        self._position = self._stored = stored
        self._stored_at = time.monotonic()

    @abstractmethod
    def read(self, after: int, head: int) -> int:
        """Deal with some events above `after` and up to `head`. Returns the id up to which all are dealt with."""

    def follow_up(self) -> None:  # noqa: B027
        """Work that a server does after each step, and a management command must not."""

    def step(self, head: int) -> bool:
        """Returns whether events up to `head` are left."""
        if self._position < head:
            self._position = self.read(self._position, head)
        if time.monotonic() - self._stored_at > _STORE_EVERY_SECONDS:
            self._store_cursor()
        return self._position < head

    def catch_up(self) -> None:
        head = last_event_id()
        while self.step(head):
            pass
        self._store_cursor()

    def _store_cursor(self) -> None:
        if self._position > self._stored:
            with writing():
                Cursor.objects.get_or_create(pk=self.name)
                Cursor.objects.filter(pk=self.name, position__lt=self._position).update(position=self._position)
        self._stored, self._stored_at = self._position, time.monotonic()
