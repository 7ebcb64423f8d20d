"""A worker's process: `python -m hcom_cli.workers.runner NAME CHANNEL`.

It tells whoever started it over the socket CHANNEL that it is ready, or why not, and takes no mail until they say go.
To end, it only exits: its guard clears up.
"""

import asyncio
import json
import os
import signal
import socket
import sys
import traceback
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, NoReturn

from hcom_cli.errors import CliError
from hcom_cli.mail import note_in_flight
from hcom_cli.tools.workers import ACP
from hcom_cli.transcripts.bindings import bind_transcript
from hcom_cli.workers.bus import Bus, Ended
from hcom_cli.workers.record import WorkerRecord, load
from hcom_cli.workers.session import Session
from hcom_cli.workers.turns import Turns

# Each open permission question holds a thread while it waits.
MOST_THREADS = 100


class Runner:
    def __init__(self, record: WorkerRecord, channel: socket.socket) -> None:
        self.record, self.channel = record, channel
        self.session, self.bus = Session(record), Bus(record)
        self.turns = Turns(self.session, self.bus)

    async def run(self) -> NoReturn:
        loop = asyncio.get_running_loop()
        loop.set_default_executor(ThreadPoolExecutor(MOST_THREADS))
        # The guard's shell left two of these ignored, which the tool's commands would inherit.
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGQUIT):
            loop.add_signal_handler(number, self.end, f"its runner was ended by signal {number:d}")
        try:
            await self.session.start()
            await _until_one_ends(self.session.watch(), self.work())
        except (Ended, CliError) as error:
            self.end(str(error))
        except Exception as error:
            traceback.print_exc()
            self.end(f"its runner failed with {error!r}")

    async def work(self) -> NoReturn:
        opening = asyncio.create_task(self.open())
        go = asyncio.create_task(asyncio.to_thread(self.channel.recv, 1))
        await asyncio.wait([opening, go], return_when=asyncio.FIRST_COMPLETED)
        if opening.done():
            self.tell_spawner(has_past=opening.result())
        if not await go:
            raise Ended("the command that started it was interrupted")
        self.channel.close()
        record = self.record
        record.briefing = record.reloaded().briefing
        note_in_flight(record.name, [])
        bind_transcript(record.name, record.stay, ACP, str(record.journal), joined_at=0)
        await _until_one_ends(
            self.turns.run(),
            self.turns.mailbox.keep_watching(self.turns.wake.set),
            self.bus.keep_reporting(),
            self.bus.keep_uploading(),
        )

    async def open(self) -> bool:
        has_past = await self.session.open()
        # A trial has not joined.
        if self.record.stay:
            await self.bus.report()
        return has_past

    def tell_spawner(self, **news: object) -> None:
        with suppress(OSError):
            self.channel.sendall(json.dumps(news).encode() + b"\n")

    def end(self, reason: str) -> NoReturn:
        try:
            self.tell_spawner(failure=reason)
            self.record.update(reason=self.record.reloaded().reason or reason)
            if self.turns.is_in_turn:
                self.turns.journal.note("error", f"The worker ended: {self.record.reason}")
        finally:
            # Threads that wait for the server would hold up an ordinary exit.
            os._exit(0)


async def _until_one_ends(*jobs: Coroutine[Any, Any, NoReturn]) -> NoReturn:
    ended, _ = await asyncio.wait([asyncio.create_task(job) for job in jobs], return_when=asyncio.FIRST_COMPLETED)
    ended.pop().result()


if __name__ == "__main__" and (own_record := load(sys.argv[1])):
    asyncio.run(Runner(own_record, socket.socket(fileno=int(sys.argv[2]))).run())
