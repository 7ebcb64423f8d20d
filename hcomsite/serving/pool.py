"""Running Django as WSGI in a few threads, which is more than twice as quick as its own ASGI handler."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import IO, Any, TypeVar

from a2wsgi.wsgi import build_environ
from django.db import close_old_connections

Result = TypeVar("Result")
Headers = list[tuple[bytes, bytes]]
_THREADS = 8


@dataclass(slots=True)
class Reply:
    status: int
    # Without Content-Length, because a held reply may go out with another body.
    headers: Headers
    body: bytes


class DjangoPool:
    def __init__(self, wsgi_application: Callable[..., Any]) -> None:
        self._application = wsgi_application
        # The thread that worked last goes next: its connection's cache is the only one that no write has made stale.
        self._idle = asyncio.LifoQueue[ThreadPoolExecutor]()
        for _ in range(_THREADS):
            self._idle.put_nowait(ThreadPoolExecutor(1, thread_name_prefix="django"))

    async def _run(self, function: Callable[..., Result], *arguments: Any) -> Result:
        thread = await self._idle.get()
        try:
            return await asyncio.get_running_loop().run_in_executor(thread, function, *arguments)
        finally:
            self._idle.put_nowait(thread)

    async def handle(self, scope: Any, body: IO[bytes], extra: dict[str, Any]) -> Reply:
        """One trip to a thread for the whole request. A general adapter makes one for each part of it."""
        environ = {**build_environ(scope, body), **extra}  # type: ignore[arg-type]
        return await self._run(self._respond, environ)

    def _respond(self, environ: dict[str, Any]) -> Reply:
        reply = Reply(0, [], b"")

        def start_response(status: str, headers: list[tuple[str, str]]) -> None:
            reply.status = int(status[:3])
            reply.headers = [
                (name.encode("latin-1"), value.strip().encode("latin-1"))
                for name, value in headers
                if name != "Content-Length"
            ]

        response = self._application(environ, start_response)
        try:
            reply.body = b"".join(response)
        finally:
            response.close()
            # A response is in a cycle with its view. Left to the collector, each large body would outlive its request.
            vars(response).clear()
        return reply

    async def call(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """Run database work that belongs to no request."""

        def with_sound_connection() -> Result:
            try:
                return function(*arguments)
            finally:
                close_old_connections()

        return await self._run(with_sound_connection)
