"""Open streams share one look at the log, and leave most of the process's time to its requests."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from django.db import Error as DatabaseError

from hcomsite.serving.pool import DjangoPool
from hcomsite.serving.waiting import Waiter
from messaging.lib.errors import Refused
from messaging.lib.wakeups import Chunk, Hold, Look

# The write that woke the streams is answered first.
_WRITERS_HEAD_START_SECONDS = 0.005
# After a look, the streams rest for this many times as long as it took. What comes meanwhile goes out together.
_REST_FACTOR = 4
_LONGEST_REST_SECONDS = 0.5


@dataclass(eq=False)
class _Stream:
    waiter: Waiter
    hold: Hold
    first_body: bytes
    position: int
    is_asleep: bool = False
    chunk: Chunk | None = None


class Streams:
    def __init__(self, pool: DjangoPool) -> None:
        self._pool = pool
        self._due: set[_Stream] = set()
        self._looking: asyncio.Task[None] | None = None

    async def follow(self, waiter: Waiter, hold: Hold, body: bytes, send: Callable[[bytes], Awaitable[None]]) -> int:
        """Sends what follows `body` until the request must run again, and returns the position that it has reached."""
        stream = _Stream(waiter, hold, body, hold.resume_after or 0)
        deadline = time.monotonic() + hold.seconds
        while not waiter.must_start_again and time.monotonic() < deadline:
            chunk = await self._next_chunk(stream, deadline - time.monotonic())
            # A stream whose token may have been revoked gets nothing more until it has been authenticated.
            if chunk is None or waiter.must_start_again:
                break
            await send(chunk.body)
            stream.position = chunk.position
            if chunk.has_more:
                break
        return stream.position

    async def _next_chunk(self, stream: _Stream, seconds: float) -> Chunk | None:
        waiter = stream.waiter
        if waiter.was_woken:
            waiter.was_woken = False
            self._queue(stream)
        stream.chunk, stream.is_asleep, waiter.on_change = None, True, partial(self._queue, stream)
        await waiter.sleep(seconds)
        stream.is_asleep, waiter.on_change = False, None
        return stream.chunk

    def _queue(self, stream: _Stream) -> None:
        self._due.add(stream)
        if self._looking is None or self._looking.done():
            self._looking = asyncio.create_task(self._look_while_due())

    async def _look_while_due(self) -> None:
        while self._due:
            await asyncio.sleep(_WRITERS_HEAD_START_SECONDS)
            began = time.monotonic()
            due, self._due = self._due, set()
            groups: defaultdict[Look | None, list[_Stream]] = defaultdict(list)
            for stream in due:
                if stream.is_asleep:
                    groups[stream.hold.look].append(stream)
                else:
                    # Its reader is slow. It queues again once it has sent what it has.
                    stream.waiter.was_woken = True
            for look, streams in groups.items():
                await self._hand_out(look, streams)
            # The streams send now, which counts as part of the look.
            await asyncio.sleep(0)
            await asyncio.sleep(min(_REST_FACTOR * (time.monotonic() - began), _LONGEST_REST_SECONDS))

    async def _hand_out(self, look: Look | None, streams: list[_Stream]) -> None:
        places = {stream: (stream.hold.batch_key, stream.position) for stream in streams}
        chunks = {}
        try:
            if look:
                chunks = await self._pool.call(look, set(places.values()))
        except (DatabaseError, Refused):
            pass  # Each request runs again by itself, and ends if it fails too.
        for stream, place in places.items():
            chunk = chunks.get(place) if look else Chunk(stream.first_body, stream.position)
            if chunk and not chunk.body:
                stream.position = chunk.position
            elif stream.is_asleep:
                stream.chunk = chunk
                stream.waiter.end_sleep()
