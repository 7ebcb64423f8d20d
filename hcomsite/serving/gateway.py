"""The ASGI application: hands each request to Django, and holds back the answers that are to wait."""

import asyncio
import signal
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from hcomsite.serving.background import run_background_work
from hcomsite.serving.pool import DjangoPool, Reply
from hcomsite.serving.streams import Streams
from hcomsite.serving.waiting import Waiter, Waker
from messaging.lib.api.errors import present_refusal
from messaging.lib.api.wire import to_json
from messaging.lib.errors import Refused
from messaging.lib.wakeups import EVERYONE, WAITER_ENVIRON_KEY, registry
from messaging.limits import MIB

Receive = Callable[[], Awaitable[Any]]
Send = Callable[[Any], Awaitable[None]]

# Each endpoint has its own, lower limit. A body waits for that check on disk, not in memory.
_LARGEST_BODY = 256 * MIB
_LARGEST_BODY_IN_MEMORY = 2 * MIB
_LARGEST_BODY_WITHOUT_CREDENTIAL = 2 * MIB
_LONGEST_PAUSE_IN_BODY_SECONDS = 60


class Gateway:
    def __init__(self, wsgi_application: Callable[..., Any]) -> None:
        self._pool = DjangoPool(wsgi_application)
        self._streams = Streams(self._pool)
        self._is_closing = False

    async def __call__(self, scope: Any, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._run_lifespan(receive, send)
        elif scope["type"] == "http":
            with SpooledTemporaryFile(_LARGEST_BODY_IN_MEMORY) as body, suppress(ConnectionAbortedError):
                try:
                    length = await _read_body(scope, receive, body)
                except Refused as refusal:
                    json_type = [(b"Content-Type", b"application/json")]
                    await _send_whole(send, Reply(refusal.status, json_type, to_json(present_refusal(refusal))))
                    return
                extra = {"CONTENT_LENGTH": str(length)}
                if scope["method"] == "GET":
                    await self._answer_or_wait(scope, body, extra, receive, send)
                else:
                    await _send_whole(send, await self._pool.handle(scope, body, extra))

    async def _answer_or_wait(
        self, scope: Any, body: IO[bytes], extra: dict[str, Any], receive: Receive, send: Send
    ) -> None:
        began, is_streaming = time.monotonic(), False
        disconnect: asyncio.Task[None] | None = None
        waiter = extra[WAITER_ENVIRON_KEY] = Waiter()
        # Before authentication, so that a token revoked just after it still ends the wait.
        registry.watch(waiter, EVERYONE)
        try:
            while not waiter.client_left:
                waiter.reset()
                reply = await self._pool.handle(scope, body, extra)
                if (hold := waiter.hold) is None or reply.status != 200:
                    break
                disconnect = disconnect or asyncio.create_task(_notice_disconnect(receive, waiter))
                if hold.resume_after is not None:
                    if not is_streaming:
                        await send({"type": "http.response.start", "status": 200, "headers": reply.headers})
                    await _send_part(send, reply.body)
                    is_streaming = True
                if self._is_closing:
                    break
                if is_streaming:
                    position = await self._streams.follow(waiter, hold, reply.body, partial(_send_part, send))
                    extra["HTTP_LAST_EVENT_ID"] = str(position)
                    continue
                await waiter.sleep(began + hold.seconds - time.monotonic())
                if waiter.fetched_body and not waiter.must_start_again:
                    reply.body = waiter.fetched_body
                    break
                if self._is_closing or time.monotonic() >= began + hold.seconds:
                    break
        finally:
            registry.forget(waiter)
            if disconnect:
                disconnect.cancel()
        await (send({"type": "http.response.body"}) if is_streaming else _send_whole(send, reply))

    async def _run_lifespan(self, receive: Receive, send: Send) -> None:
        await receive()
        registry.on_wake = Waker(self._pool)
        for signal_number in (signal.SIGTERM, signal.SIGINT):
            self._end_waits_on(signal_number)
        background = asyncio.create_task(run_background_work(self._pool))
        await send({"type": "lifespan.startup.complete"})
        await receive()
        background.cancel()
        await send({"type": "lifespan.shutdown.complete"})

    def _end_waits_on(self, signal_number: int) -> None:
        """uvicorn tells us of a shutdown only once every request has ended, which a wait would put off for an hour."""
        loop, uvicorns_handler = asyncio.get_running_loop(), signal.getsignal(signal_number)

        def handle(number: int, frame: Any) -> None:
            self._is_closing = True
            loop.call_soon_threadsafe(registry.wake, [EVERYONE])
            if callable(uvicorns_handler):
                uvicorns_handler(number, frame)

        signal.signal(signal_number, handle)


async def _read_body(scope: Any, receive: Receive, body: IO[bytes]) -> int:
    headers = dict(scope["headers"])
    limit = _LARGEST_BODY if b"authorization" in headers or b"cookie" in headers else _LARGEST_BODY_WITHOUT_CREDENTIAL
    length, has_more = 0, True
    while has_more:
        if max(length, int(headers.get(b"content-length", 0))) > limit:
            raise Refused("too_large", f"The request is over the limit of {limit // MIB} MiB.", status=413)
        try:
            async with asyncio.timeout(_LONGEST_PAUSE_IN_BODY_SECONDS):
                message = await receive()
        except TimeoutError:
            raise Refused("bad_request", "The rest of the request did not come.", "Try again.", 408) from None
        if message["type"] == "http.disconnect":
            raise ConnectionAbortedError
        try:
            length += body.write(message.get("body", b""))
        except OSError as error:
            raise Refused("store_full", f"The server cannot hold the request: {error.strerror}.", status=507) from None
        has_more = message.get("more_body", False)
    body.seek(0)
    return length


async def _notice_disconnect(receive: Receive, waiter: Waiter) -> None:
    await receive()
    waiter.client_left = True
    waiter.end_sleep()


async def _send_part(send: Send, body: bytes) -> None:
    await send({"type": "http.response.body", "body": body, "more_body": True})


async def _send_whole(send: Send, reply: Reply) -> None:
    length = [] if reply.status in (204, 304) else [(b"Content-Length", b"%d" % len(reply.body))]
    await send({"type": "http.response.start", "status": reply.status, "headers": reply.headers + length})
    await send({"type": "http.response.body", "body": reply.body})
