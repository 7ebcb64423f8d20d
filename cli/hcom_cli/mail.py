"""Taking delivery of mail."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager

from hcom_cli.shared import state

# Under the minute after which reverse proxies cut a quiet request.
LONGEST_POLL_SECONDS = 50


def reader_lock(agent: str, *, wait: bool = True) -> AbstractContextManager[bool]:
    """Hold this from fetching mail until its receipt is sent, so that two readers never show one message."""
    return state.locked(f"reader-{agent.lower()}", wait=wait)


def polls(seconds: float) -> Iterator[float]:
    """How long each of a row of requests should wait, so that they last `seconds` together."""
    deadline = time.monotonic() + seconds
    yield min(seconds, LONGEST_POLL_SECONDS)
    while (left := deadline - time.monotonic()) > 0.01:
        yield round(min(left, LONGEST_POLL_SECONDS), 3)
