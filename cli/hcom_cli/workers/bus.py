"""A runner's side of the server. Calls run in threads, and wait for a server that is away, however long that is."""

import asyncio
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import NoReturn, TypeVar

from hcom_cli.client import JSON, Client
from hcom_cli.errors import CliError, Unreachable
from hcom_cli.sessions.bus import OTHER_SERVER, branch_of, says_stay_is_over
from hcom_cli.sessions.record import HEARTBEAT_SECONDS, LEASE_SECONDS
from hcom_cli.sessions.stays import server_id, server_of
from hcom_cli.transcripts.entries import UNSTORABLE
from hcom_cli.transcripts.upload import upload_transcripts
from hcom_cli.transport import find_server
from hcom_cli.workers.record import WorkerRecord

T = TypeVar("T")
RETRY_SECONDS = 2
UPLOAD_PAUSE_SECONDS = 0.2


class Ended(Exception):
    """The worker cannot go on. The text is the reason."""


def is_passing(error: CliError) -> bool:
    return isinstance(error, Unreachable) or error.status >= 500 or error.status == 429


@cache
def _lasting_client(url: str, token: str, name: str) -> Client:
    return Client(url, token, agent=name, retry_seconds=RETRY_SECONDS, timeout=30)


class Bus:
    def __init__(self, record: WorkerRecord) -> None:
        self.record = record
        # Going idle would tell those who wait for a resumed worker's answer that none is coming.
        self.status = ("active" if record.is_resumed else "listening", "start", "")
        self.reported = ""
        self.status_changed, self.journal_grew = asyncio.Event(), asyncio.Event()

    async def call(self, act: Callable[[Client], T]) -> T:
        while True:
            try:
                return await asyncio.to_thread(self._call_within_stay, act)
            except CliError as error:
                if says_stay_is_over(error) or error.status == 401:
                    raise Ended(error.detail) from None
                if not is_passing(error):
                    raise
            await asyncio.sleep(RETRY_SECONDS)

    def _call_within_stay(self, act: Callable[[Client], T]) -> T:
        record = self.record
        # The address is looked up each time, because a worker can outlive a server's address and token.
        client = _lasting_client(*find_server(), record.name)
        if server_id(client) != server_of(record.stay):
            raise CliError("This machine has connected to another server.", code=OTHER_SERVER)
        try:
            return act(client)
        except CliError as error:
            if not says_stay_is_over(error):
                raise
        # The server refuses this, unless it has lost the stay by restoring a backup.
        Client(client.url, client.token).start(record.name, stay=record.stay, **start_fields(record))
        return act(client)

    def set_status(self, status: str, context: str, detail: str = "") -> None:
        if self.status != (status, context, detail):
            self.status = (status, context, detail)
            self.status_changed.set()

    async def report(self) -> None:
        def send(client: Client) -> None:
            record = self.record
            facts = {"session_id": record.session_id, "stay": record.stay, "expires_in": LEASE_SECONDS}
            # A turn may change the branch. An idle worker does not, and should run no git.
            if self.status[0] not in ("active", self.reported):
                facts |= {"directory": _storable(record.directory), "branch": branch_of(record.directory)}
            # Read after git has run, in which time the next turn may have begun.
            status, context, detail = self.status
            client.report_status(status, context=context, detail=_storable(detail), wakeable=True, **facts)
            self.reported = status

        await self.call(send)

    async def keep_reporting(self) -> NoReturn:
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self.status_changed.wait(), HEARTBEAT_SECONDS)
            self.status_changed.clear()
            await self.report()

    async def upload(self) -> None:
        try:
            await self.call(lambda client: upload_transcripts(client, self.record.name))
        except (CliError, OSError) as error:
            print(f"hcom: the transcript was not uploaded: {error}", file=sys.stderr)

    async def keep_uploading(self) -> NoReturn:
        while True:
            await self.journal_grew.wait()
            await asyncio.sleep(UPLOAD_PAUSE_SECONDS)
            self.journal_grew.clear()
            await self.upload()


def start_fields(record: WorkerRecord) -> JSON:
    """Until the tool tells its session's id, the run's stands in: it makes the server refuse a name that is in use."""
    return {
        "tool": record.tool,
        "directory": _storable(record.directory),
        "session_id": record.session_id or f"launch-{record.run}",
        "is_worker": True,
        **({"spawned_by": record.spawned_by} if record.spawned_by else {}),
    }


def _storable(text: str) -> str:
    return UNSTORABLE.sub("\ufffd", text)
