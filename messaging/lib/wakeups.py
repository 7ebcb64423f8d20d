"""How a write reaches the requests that wait for it, in this process and in others."""

import secrets
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest

# Every waiter watches this key, and on it starts its request again, authentication included.
EVERYONE = "*"
EVENTS = "events"
# A recipient's state changed, which is not an event.
DELIVERIES = "deliveries"

WAITER_ENVIRON_KEY = "hcom.waiter"
POSTGRES_CHANNEL = "hcom_wake"
PROCESS_MARK = secrets.token_hex(4)
_LONGEST_NOTIFY_PAYLOAD = 7900


def inbox_key(agent_id: int) -> str:
    return f"inbox:{agent_id}"


def replies_key(event_id: int) -> str:
    return f"replies:{event_id}"


@dataclass(frozen=True)
class Hold:
    """A view's wish that its empty answer be held back until a watched key is woken or the time is up."""

    seconds: float
    # Gives the bodies for many woken requests at once, by subject. A request that it leaves out is run again.
    look: Callable[[list[Any]], dict[Any, bytes]] | None = None
    subject: Any = None
    # Set for a stream: the answer goes out at once, and the request runs again with this as its Last-Event-ID.
    resume_after: int | None = None


class Waiter(Protocol):
    hold: Hold | None


class Switchboard:
    """Who in this process waits for which key."""

    def __init__(self) -> None:
        # Set by the server: takes the woken waiters, and whether they must all start again.
        self.ring: Callable[[set[Any], bool], None] | None = None
        self._lock = threading.Lock()
        self._waiters: defaultdict[str, set[Waiter]] = defaultdict(set)
        self._keys: defaultdict[Waiter, set[str]] = defaultdict(set)

    def watch(self, waiter: Waiter, key: str) -> None:
        with self._lock:
            self._waiters[key].add(waiter)
            self._keys[waiter].add(key)

    def forget(self, waiter: Waiter) -> None:
        with self._lock:
            for key in self._keys.pop(waiter, ()):
                self._waiters[key].discard(waiter)
                if not self._waiters[key]:
                    del self._waiters[key]

    def wake(self, keys: list[str]) -> None:
        with self._lock:
            woken = {waiter for key in keys for waiter in self._waiters.get(key, ())}
        if woken and self.ring:
            self.ring(woken, EVERYONE in keys)


switchboard = Switchboard()


def watch(request: HttpRequest, *keys: str) -> None:
    """Call before looking, so that a write between the look and the wait is not missed."""
    if waiter := request.META.get(WAITER_ENVIRON_KEY):
        for key in keys:
            switchboard.watch(waiter, key)


def hold(request: HttpRequest, wish: Hold) -> None:
    if waiter := request.META.get(WAITER_ENVIRON_KEY):
        waiter.hold = wish


def wake_on_commit(keys: Iterable[str]) -> None:
    keys = list(keys)
    connection = transaction.get_connection()
    if connection.vendor == "postgresql":
        payload = " ".join(keys)
        if len(payload) > _LONGEST_NOTIFY_PAYLOAD:
            payload = EVERYONE
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_notify(%s, %s)", [POSTGRES_CHANNEL, f"{PROCESS_MARK} {payload}"])
    elif switchboard.ring is None:
        # We are a management command. The server watches this file's time.
        connection.on_commit(settings.HCOM_WAKE_FILE.touch)
    connection.on_commit(partial(switchboard.wake, keys))
