"""How a write reaches the requests that wait for it, in this process and in others."""

import secrets
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, Protocol

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest

# Every waiter watches this key. When it is woken, each starts its request again, authentication included.
EVERYONE = "*"
EVENTS = "events"
# A recipient's state changed, which is not an event.
DELIVERIES = "deliveries"
STOPS_AND_FAILURES = "trouble"

WAITER_ENVIRON_KEY = "hcom.waiter"
POSTGRES_CHANNEL = "hcom_wake"
PROCESS_MARK = secrets.token_hex(4)
_LONGEST_NOTIFY_PAYLOAD = 7900


def inbox_key(agent_id: int) -> str:
    return f"inbox:{agent_id}"


def transcript_key(agent_id: int) -> str:
    return f"transcript:{agent_id}"


def approval_key(key: str) -> str:
    return f"approval:{key}"


def replies_key(event_id: int) -> str:
    return f"replies:{event_id}"


class Chunk(NamedTuple):
    """What a stream sends next, which may be nothing, and the position that it has then reached."""

    body: bytes
    position: int
    has_more: bool = False


# Gives the next chunks of many streams, by `batch_key` and position. One that it leaves out runs its request again.
Look = Callable[[set[tuple[Any, int]]], dict[tuple[Any, int], Chunk]]


@dataclass(frozen=True)
class Hold:
    """Asks the gateway to hold back a view's empty answer until a watched key is woken or the time is up."""

    seconds: float
    # Gives the bodies of many woken requests in one query, by `batch_key`. A request that it leaves out is run again.
    fetch_batch: Callable[[list[Any]], dict[Any, bytes]] | None = None
    batch_key: Any = None
    # Set for a stream: the answer goes out at once, and the stream goes on from this position. When the time is up, the
    # request runs again, with the position as its Last-Event-ID.
    resume_after: int | None = None
    # Until then, this gives what a woken stream sends. Without it, the stream is only a signal, and repeats its answer.
    look: Look | None = None


class Waiter(Protocol):
    hold: Hold | None


class WaiterRegistry:
    """Who in this process waits for which key."""

    def __init__(self) -> None:
        # Set by the server: takes the woken waiters, and whether they must all start again.
        self.on_wake: Callable[[set[Any], bool], None] | None = None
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
        if woken and self.on_wake:
            self.on_wake(woken, EVERYONE in keys)


registry = WaiterRegistry()


def watch(request: HttpRequest, *keys: str) -> None:
    """Call before the query, so that a write between the query and the wait is not missed."""
    if waiter := request.META.get(WAITER_ENVIRON_KEY):
        for key in keys:
            registry.watch(waiter, key)


def hold(request: HttpRequest, how: Hold) -> None:
    if waiter := request.META.get(WAITER_ENVIRON_KEY):
        waiter.hold = how


def wake_on_commit(keys: Iterable[str]) -> None:
    keys = list(keys)
    connection = transaction.get_connection()
    if connection.vendor == "postgresql":
        payload = " ".join(keys)
        if len(payload) > _LONGEST_NOTIFY_PAYLOAD:
            payload = EVERYONE
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_notify(%s, %s)", [POSTGRES_CHANNEL, f"{PROCESS_MARK} {payload}"])
    elif registry.on_wake is None:
        # This process is a management command. The server watches the wake file's time.
        connection.on_commit(settings.HCOM_WAKE_FILE.touch)
    connection.on_commit(partial(registry.wake, keys))
