"""Keeping connections from using up the files that the process may open."""

import asyncio
import logging
import resource
import time
from contextlib import suppress
from typing import ClassVar

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

_log = logging.getLogger(__name__)
_SECONDS_FOR_HEADERS = 20.0
_SECONDS_BETWEEN_WARNINGS = 60
# For the database, static files and bodies that wait on disk.
_FILES_KEPT_FREE = 96
# macOS calls its hard limit infinite, but may refuse more than this.
_FILES_IF_UNLIMITED = 10_240


def raise_file_limit() -> None:
    """The soft limit is often 256 or 1,024, and each waiting agent holds a connection."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = max(soft, _FILES_IF_UNLIMITED) if hard == resource.RLIM_INFINITY else hard
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


class Connection(HttpToolsProtocol):
    """uvicorn times out a connection only after it has answered a request on it."""

    # Those that owe a request's headers, oldest first.
    _silent: ClassVar[dict["Connection", asyncio.TimerHandle]] = {}
    _next_warning = 0.0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._expect_headers()
        limit, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
        if len(self.connections) > limit - _FILES_KEPT_FREE:
            _warn_of_limit(limit)
            # If all the others are at work, the oldest silent one is this one.
            next(iter(self._silent))._hang_up()

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._expect_headers()

    def on_headers_complete(self) -> None:
        self._stop_expecting()
        super().on_headers_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_expecting()
        super().connection_lost(exc)

    def _expect_headers(self) -> None:
        if self not in self._silent:
            self._silent[self] = self.loop.call_later(_SECONDS_FOR_HEADERS, self._hang_up)

    def _stop_expecting(self) -> None:
        if timer := self._silent.pop(self, None):
            timer.cancel()

    def _hang_up(self) -> None:
        self._stop_expecting()
        self.connections.discard(self)
        self.transport.close()


def _warn_of_limit(limit: int) -> None:
    if time.monotonic() >= Connection._next_warning:
        Connection._next_warning = time.monotonic() + _SECONDS_BETWEEN_WARNINGS
        _log.warning("Closing connections: this process may open only %d files. Raise `ulimit -Hn`.", limit)
