"""Requests wait here, in the event loop, with no thread and no database connection."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from django.db import Error as DatabaseError

from hcomsite.serving.pool import DjangoPool
from messaging.lib.wakeups import Hold


class Waiter:
    """One request's place on the switchboard."""

    def __init__(self) -> None:
        self.hold: Hold | None = None
        self.rung = False
        self.must_start_again = False
        # The body that a shared look found for this request.
        self.found: bytes | None = None
        self.client_left = False
        self._sleep: asyncio.Future[None] | None = None

    @property
    def is_asleep(self) -> bool:
        return self._sleep is not None and not self._sleep.done()

    def rouse(self) -> None:
        if self._sleep and not self._sleep.done():
            self._sleep.set_result(None)

    def ring(self) -> None:
        self.rung = True
        self.rouse()

    async def sleep(self, seconds: float) -> None:
        if self.rung or self.client_left:
            return
        loop = asyncio.get_running_loop()
        self._sleep = loop.create_future()
        timer = loop.call_later(seconds, self.rouse)
        try:
            await self._sleep
        finally:
            timer.cancel()


class Ringer:
    """Wakes waiters. Those that wait for the same kind of thing share one look at the database."""

    def __init__(self, pool: DjangoPool) -> None:
        self._pool = pool
        self._loop = asyncio.get_running_loop()
        self._looks: set[asyncio.Task[None]] = set()

    def __call__(self, waiters: set[Waiter], start_again: bool) -> None:
        self._loop.call_soon_threadsafe(self._ring, waiters, start_again)

    def _ring(self, waiters: set[Waiter], start_again: bool) -> None:
        sharing: defaultdict[Callable[..., Any], list[tuple[Waiter, Hold]]] = defaultdict(list)
        for waiter in waiters:
            waiter.must_start_again |= start_again
            if waiter.hold and waiter.hold.look and waiter.is_asleep and not start_again:
                sharing[waiter.hold.look].append((waiter, waiter.hold))
            else:
                waiter.ring()
        for look, group in sharing.items():
            task = self._loop.create_task(self._look(look, group))
            self._looks.add(task)
            task.add_done_callback(self._looks.discard)

    async def _look(self, look: Callable[..., Any], group: list[tuple[Waiter, Hold]]) -> None:
        bodies = {}
        try:
            bodies = await self._pool.call(look, list({hold.subject for _, hold in group}))
        except DatabaseError:
            pass  # Each request runs again by itself, and reports the failure to its client.
        finally:
            for waiter, hold in group:
                waiter.found = bodies.get(hold.subject)
                waiter.ring()
