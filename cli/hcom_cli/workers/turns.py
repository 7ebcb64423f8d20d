"""Turns mail into prompts, and a turn's end into receipts, answers and a status."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from typing import NoReturn

from hcom_cli.shared.text.terminal import safe_line
from hcom_cli.tools.acp.calls import command_of
from hcom_cli.transcripts.entries import Record, string
from hcom_cli.workers import prompts
from hcom_cli.workers.bus import Bus
from hcom_cli.workers.journal import Journal
from hcom_cli.workers.mailbox import Batch, Mailbox
from hcom_cli.workers.permissions import Permissions
from hcom_cli.workers.session import Session, value_at

# Until a failed turn is tried again. It doubles each time, and new mail does not wait for it.
FIRST_PAUSE_SECONDS = 60
# A context shrinks a little whenever a tool drops old thoughts or output.
_COMPACTED_SHARE = 0.7
_FAILURES = {
    "max_tokens": "the model ran out of tokens",
    "max_turn_requests": "the turn reached its limit of requests",
    "refusal": "the model refused",
}


@dataclass(eq=False)
class Said:
    """A prompt, or something said in mid-turn, that the model may not have had yet."""

    notes: list[str]
    batch: Batch
    # Whether the model's next reply follows it. What is said in mid-turn waits until the running calls have ended.
    is_before_model: bool
    introduction: str
    is_taken: bool = False

    @property
    def text(self) -> str:
        return prompts.prompt_text(self.notes, self.batch.text, self.introduction)


class Turns:
    def __init__(self, session: Session, bus: Bus) -> None:
        self.session, self.bus, self.record = session, bus, bus.record
        self.wake = asyncio.Event()
        self.mailbox = Mailbox(bus)
        self.journal = Journal(self.record, bus.journal_grew.set)
        self.permissions = Permissions(bus, self.journal, self.on_denial, self.wake.set)
        # What hcom has to tell the model, besides mail.
        self.notes: list[str] = []
        self.said: list[Said] = []
        self.bare_denial, self.is_marked_as_failed = "", False
        self.is_in_turn = False
        self.tokens_in_context = 0

    async def run(self) -> NoReturn:
        if self.record.starts_at_once and not self.record.has_history:
            self.notes.append(prompts.START_ON_HANDOFF)
        if self.record.is_resumed:
            await self.remind()
        else:
            await self.mailbox.pass_over_owed()
        pause = FIRST_PAUSE_SECONDS
        while True:
            if failure := await self.take_turn(await self.wait_for_work()):
                self.journal.note("error", failure)
                self.bus.set_status("failed", "turn", failure)
                await self.wait_for_newer_mail(pause)
                await self.remind()
                pause *= 2
            else:
                pause = FIRST_PAUSE_SECONDS

    async def wait_for_work(self) -> Batch:
        batch = await self.mailbox.take()
        while not (batch.ids or self.notes):
            is_idle = not self.mailbox.has_news
            if is_idle:
                self.bus.set_status("listening", "idle")
                self.wake.clear()
                await self.wake.wait()
            batch = await self.mailbox.take(has_just_woken=is_idle)
        return batch

    async def remind(self) -> None:
        if (owed := await self.mailbox.owed()) and prompts.reminder(owed) not in self.notes:
            self.notes.append(prompts.reminder(owed))

    async def wait_for_newer_mail(self, seconds: float) -> None:
        newest = self.mailbox.newest
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while self.mailbox.newest <= newest:
                    self.wake.clear()
                    await self.wake.wait()

    async def take_turn(self, batch: Batch) -> str:
        """Returns why it failed, if it did."""
        first = self.say(batch, is_before_model=True)
        self.bare_denial, self.is_marked_as_failed, self.is_in_turn = "", False, True
        self.session.on_update, self.session.on_permission = self.on_update, self.on_permission
        self.journal.begin_turn(prompts.prompt_text(first.notes, batch.text))
        turn = asyncio.create_task(self.session.prompt(first.text))
        turn.add_done_callback(lambda _: self.wake.set())
        self.bus.set_status("active", "mail")
        while not turn.done():
            await self.wake.wait()
            self.wake.clear()
            await self.confirm_taken()
            # A tool that is steered may give up the call that a person is looking at.
            if self.session.can_steer and not self.permissions.open and not turn.done():
                await self.steer()
        self.is_in_turn = False
        return await self.end_turn(first, *turn.result())

    def say(self, batch: Batch, *, is_before_model: bool) -> Said:
        is_first = is_before_model and not self.record.has_history
        introduction = prompts.introduction(self.record) if is_first or self.record.is_compacted else ""
        if self.record.is_compacted:
            self.record.update(is_compacted=False)
        self.said.append(Said(self.notes, batch, is_before_model, introduction))
        self.notes = []
        return self.said[-1]

    async def steer(self) -> None:
        batch = await self.mailbox.take()
        if batch.ids or self.notes:
            said = self.say(batch, is_before_model=False)
            if await self.session.steer(said.text):
                self.journal.note("context", prompts.prompt_text(said.notes, batch.text))
            else:
                self.give_back(said)

    def give_back(self, said: Said) -> None:
        self.said.remove(said)
        self.notes[:0] = said.notes
        if said.introduction and self.record.has_history:
            self.record.update(is_compacted=True)
        self.mailbox.give_back(said.batch)

    async def confirm_taken(self) -> None:
        for said in [said for said in self.said if said.is_taken]:
            if not self.record.has_history:
                self.record.update(has_history=True, briefing="", fork_of="")
            await self.mailbox.confirm(said.batch)
            self.said.remove(said)

    async def end_turn(self, first: Said, stop_reason: str, failure: str) -> str:
        self.journal.end_text()
        self.permissions.withdraw_all()
        if self.is_marked_as_failed:
            failure = failure or safe_line(self.journal.last_words, 400) or "the tool reported an error"
        failure = failure or _FAILURES.get(stop_reason, "")
        was_cancelled = stop_reason == "cancelled"
        if was_cancelled and not first.is_taken:
            failure = failure or "the tool cancelled the turn"
        for said in list(self.said):
            said.is_taken = said.is_taken or not (failure or was_cancelled)
            if not said.is_taken:
                self.give_back(said)
        await self.confirm_taken()
        if failure:
            return failure
        # Some tools end the turn at a denial, and the model has had no say.
        if self.bare_denial and not self.journal.spoke_last:
            self.notes.append(self.bare_denial)
        if self.notes:
            return ""
        if was_cancelled:
            return "the tool cancelled the turn"
        # Whoever gets the answer may read the transcript next.
        await self.bus.upload()
        await self.mailbox.answer(self.journal.last_words)
        return ""

    def on_update(self, update: Record) -> None:
        kind, call_id = update.get("sessionUpdate"), string(update.get("toolCallId"))
        had_open_calls = bool(self.journal.calls)
        # Text proves nothing, because tools report an API's error as the model's text.
        if kind in ("agent_thought_chunk", "plan", "tool_call"):
            self.note_that_model_replied()
        self.journal.take(update)
        if had_open_calls and not self.journal.calls:
            for said in self.said:
                said.is_before_model = True
        if self.is_in_turn and (call := self.journal.calls.get(call_id)):
            self.bus.set_status("active", "tool", safe_line(command_of(call) or string(call.get("title")), 500))
        if any(value_at(update, path) == value for path, value in self.record.row.failure_marks.items()):
            self.is_marked_as_failed = True
        self.notice_compaction(update)

    def notice_compaction(self, update: Record) -> None:
        """Not every tool reports one. Others show it only by a context that has shrunk."""
        kind = update.get("sessionUpdate")
        is_compacted = kind == "compaction_update" and update.get("status") == "completed"
        if kind == "usage_update" and isinstance(tokens := update.get("used"), int) and tokens:
            is_compacted, self.tokens_in_context = tokens < self.tokens_in_context * _COMPACTED_SHARE, tokens
        if is_compacted:
            self.tokens_in_context = 0
            self.record.update(is_compacted=True)

    async def on_permission(self, request: Record) -> Record:
        self.note_that_model_replied()
        return await self.permissions.decide(request)

    def note_that_model_replied(self) -> None:
        for said in self.said:
            if said.is_before_model and not said.is_taken:
                said.is_taken = True
                self.wake.set()

    def on_denial(self, call: str, by: str, reason: str) -> None:
        """The protocol has no room for a reason, so that follows as a note."""
        if reason:
            self.notes.append(prompts.denial(call, by, reason))
        else:
            self.bare_denial = prompts.denial(call, by, reason)
