"""Requests wait here, in the event loop, with no thread and no database connection."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from django.db import Error as DatabaseError

from hcomsite.serving.pool import DjangoPool
from messaging.lib.wakeups import Hold


class Waiter:
    """One request that may wait."""

    def __init__(self) -> None:
        self.hold: Hold | None = None
        self.was_woken = False
        self.must_start_again = False
        # The body that a batch fetched for this request.
        self.fetched_body: bytes | None = None
        self.client_left = False
        # Set while a stream sleeps: called for a watched key, in place of waking it.
        self.on_change: Callable[[], None] | None = None
        self._sleep: asyncio.Future[None] | None = None

    def reset(self) -> None:
        """Before each run of the request."""
        self.hold = self.fetched_body = None
        self.was_woken = self.must_start_again = False

    @property
    def is_asleep(self) -> bool:
        return self._sleep is not None and not self._sleep.done()

    def end_sleep(self) -> None:
        if self._sleep and not self._sleep.done():
            self._sleep.set_result(None)

    def wake(self) -> None:
        self.was_woken = True
        self.end_sleep()

    async def sleep(self, seconds: float) -> None:
        if self.was_woken or self.client_left:
            return
        loop = asyncio.get_running_loop()
        self._sleep = loop.create_future()
        timer = loop.call_later(seconds, self.end_sleep)
        try:
            await self._sleep
        finally:
            timer.cancel()


class Waker:
    """Wakes waiters. Those whose holds have the same `fetch_batch` share one query."""

    def __init__(self, pool: DjangoPool) -> None:
        self._pool = pool
        self._loop = asyncio.get_running_loop()
        self._fetches: set[asyncio.Task[None]] = set()

    def __call__(self, waiters: set[Waiter], start_again: bool) -> None:
        self._loop.call_soon_threadsafe(self._wake, waiters, start_again)

    def _wake(self, waiters: set[Waiter], start_again: bool) -> None:
        batches: defaultdict[Callable[..., Any], list[tuple[Waiter, Hold]]] = defaultdict(list)
        for waiter in waiters:
            waiter.must_start_again |= start_again
            if waiter.on_change and not start_again:
                waiter.on_change()
            elif waiter.hold and waiter.hold.fetch_batch and waiter.is_asleep and not start_again:
                batches[waiter.hold.fetch_batch].append((waiter, waiter.hold))
            else:
                waiter.wake()
        for fetch_batch, group in batches.items():
            task = self._loop.create_task(self._fetch(fetch_batch, group))
            self._fetches.add(task)
            task.add_done_callback(self._fetches.discard)

    async def _fetch(self, fetch_batch: Callable[..., Any], group: list[tuple[Waiter, Hold]]) -> None:
        bodies = {}
        try:
            bodies = await self._pool.call(fetch_batch, list({hold.batch_key for _, hold in group}))
        except DatabaseError:
            pass  # Each request runs again by itself, and reports the failure to its client.
        finally:
            for waiter, hold in group:
                waiter.fetched_body = bodies.get(hold.batch_key)
                waiter.wake()
