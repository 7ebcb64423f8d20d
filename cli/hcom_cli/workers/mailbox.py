"""A worker's mail: shown, then confirmed once the tool has taken it, and answered if the model has not."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice
from typing import NoReturn

from hcom_cli.client import Client
from hcom_cli.errors import CliError
from hcom_cli.mail import LONGEST_POLL_SECONDS, note_in_flight, reading
from hcom_cli.mail_pages import Page, next_page
from hcom_cli.sessions.receipts import key_of, send_late_receipt
from hcom_cli.shared.limits import MESSAGE_BYTES
from hcom_cli.shared.wire.inbox import InboxJSON
from hcom_cli.shared.wire.messages import MailJSON, MessageJSON
from hcom_cli.workers.bus import Bus, is_passing

# About 25,000 tokens. Of a longer message the model gets the start, and chooses whether to read on.
PROMPT_BYTES = 100_000
_MOST_MESSAGES = 100
_SECONDS_PAST_A_CURSOR = 3
_HOW = "call the hcom inbox tool"


@dataclass
class Batch:
    """The mail of one prompt."""

    text: str = ""
    # Each message's id by its key, which stays true when a backup is restored.
    ids: dict[str, int] = field(default_factory=dict)
    page: Page | None = None


class Mailbox:
    def __init__(self, bus: Bus) -> None:
        self.bus, self.name = bus, bus.record.name
        self.has_news, self.newest = True, 0
        # What the latest wait brought, if that is all the news.
        self.fresh: list[MailJSON] = []
        # Unread, but not to be shown again: what the tool has yet to take, and long messages that it has begun.
        self.in_flight: dict[str, int] = {}
        self.begun: set[str] = set()
        # Requests that no later turn's words may answer, because that turn is not about them.
        self.passed_over: set[str] = set()

    async def keep_watching(self, on_news: Callable[[], None]) -> NoReturn:
        """The wait also ends when the agent is stopped, and that ends the worker."""
        after, seconds = None, LONGEST_POLL_SECONDS

        def wait(client: Client) -> InboxJSON:
            page: InboxJSON = client.get("inbox/", brake=True, cursor=after, wait=seconds)
            return page

        while True:
            page = await self.bus.call(wait)
            mail = page["results"]
            # After a quiet wait it looks from the start again, since a restored server gives out old ids anew.
            after = mail[-1]["event_id"] if mail else None
            # Mail that the brake releases can be behind the cursor. A long message that was begun may stay for good.
            is_settled = all(key_of(message) in self.begun for message in mail)
            seconds = LONGEST_POLL_SECONDS if is_settled else _SECONDS_PAST_A_CURSOR
            if after:
                is_all_news = not (self.has_news or page["next"]) and mail[0]["event_id"] > self.newest
                self.fresh = mail if is_all_news else []
                self.has_news, self.newest = True, after
                on_news()

    async def take(self, *, has_just_woken: bool = False) -> Batch:
        """Mail that has waited is fetched again, since the model may have read it, or its sender retracted it."""
        if not self.has_news:
            return Batch()
        self.has_news = False
        fresh, self.fresh = self.fresh if has_just_woken else [], []
        batch = self._batch_of(fresh) if fresh else await self.bus.call(self._fetch)
        self.newest = max([self.newest, *batch.ids.values()])
        return batch

    def _fetch(self, client: Client) -> Batch:
        with reading(self.name):
            shown = {*self.in_flight, *self.begun}
            mail = list(islice((one for one in client.unread(brake=True) if key_of(one) not in shown), _MOST_MESSAGES))
            return self._batch_of(mail) if mail else Batch()

    def _batch_of(self, mail: list[MailJSON]) -> Batch:
        page = next_page(self.name, mail, PROMPT_BYTES, _HOW)
        ids = {key_of(message): message["event_id"] for message in mail if message["event_id"] in page.shown}
        self.has_news = self.has_news or len(ids) < len(mail) or len(mail) == _MOST_MESSAGES
        self.in_flight |= ids
        note_in_flight(self.name, self.in_flight.values())
        return Batch(page.text, ids, page)

    async def confirm(self, batch: Batch) -> None:
        if not (page := batch.page):
            return
        # With no progress of its own, a prompt leaves the bookmarks of the long messages that others began.
        await self.bus.call(lambda client: send_late_receipt(client, batch.ids, page.whole, page.progress or None))
        self.begun |= {key for key, event_id in batch.ids.items() if event_id not in page.whole}
        self._land(batch)

    def give_back(self, batch: Batch) -> None:
        """The tool has not taken it, so it comes again."""
        self.has_news = self.has_news or bool(batch.ids)
        self._land(batch)

    def _land(self, batch: Batch) -> None:
        self.in_flight = {key: event_id for key, event_id in self.in_flight.items() if key not in batch.ids}
        note_in_flight(self.name, self.in_flight.values())

    async def owed(self) -> list[int]:
        return [request["event_id"] for request in await self.bus.call(self._owed)]

    async def pass_over_owed(self) -> None:
        self.passed_over.update(map(key_of, await self.bus.call(self._owed)))

    def _owed(self, client: Client) -> list[MessageJSON]:
        """The requests that the model has been shown and has not answered."""
        return [one for one in client.open_requests() if key_of(one) not in self.passed_over and self._was_shown(one)]

    def _was_shown(self, request: MessageJSON) -> bool:
        is_read = any(one["name"] == self.name and one["delivered_at"] for one in request["recipients"])
        return is_read or key_of(request) in self.begun

    async def answer(self, words: str) -> None:
        """Always with an ack. An ack needs no answer, so two workers cannot keep each other talking."""
        data = words.encode(errors="replace")
        text = (
            data.decode() if len(data) <= MESSAGE_BYTES else data[: MESSAGE_BYTES - 3].decode(errors="ignore") + "..."
        )

        def answer_next(client: Client) -> bool:
            # Asked anew at each try, so that an answer whose receipt was lost is not sent twice.
            if not (owed := self._owed(client)):
                return False
            try:
                if text:
                    client.send(text, intent="ack", reply_to=owed[0]["event_id"])
            except CliError as error:
                if is_passing(error):
                    raise
                print(f"hcom: #{owed[0]['event_id']} was not answered: {error}", file=sys.stderr)
            self.passed_over.add(key_of(owed[0]))
            return len(owed) > 1

        while await self.bus.call(answer_next):
            pass
