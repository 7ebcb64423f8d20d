"""Storing what a client has read from a coding tool's transcript."""

import re
from collections.abc import Iterable
from datetime import datetime, timedelta
from itertools import takewhile
from typing import Any, TypedDict

from django.db.models import Max
from django.utils import timezone

from messaging.callers import Author, Caller
from messaging.errors import Refused
from messaging.models import Agent, Event, EventType, Exchange, Status, Step
from messaging.secrets import is_secret_file, mask_secrets
from messaging.statements import insert
from messaging.transactions import writing

from .collisions import warn_of_collisions
from .log import append_events
from .subscriptions import notify_subscribers

PROMPT = "prompt"
_TEXT_FIELDS = ("text", "command", "input", "output")
_STEP_FIELDS = (*_TEXT_FIELDS, "tool", "file", "is_error", "exit_code", "edits")
_WITHHELD = "[not stored: the file holds secrets]"
_COMMAND_LENGTH_IN_LOG = 500
_SHELL_WORD = re.compile(r"[^\s'\"`;<>|&()=,{}*]+")
_WRITTEN_FILE = re.compile(rf"(?:(?<![=-])>|\btee (?:-a )?) ?['\"]?({_SHELL_WORD.pattern})")
# Code that reads like the name of a .env or key file. Any other such word is taken for one, to be safe.
_ATTRIBUTE = re.compile(r"(?:(?:process|import\.meta|Deno|Bun|os|self|this)\.env|(?:self|this|e|event|item)?\.key)\b")
# A tool writes its last records just after the hook that stops its agent, and by a clock that is not ours.
_LAST_WORDS = timedelta(seconds=10)

Entry = dict[str, Any]


class StoredJSON(TypedDict):
    masked: int
    # The session went on after its agent stopped. That part is not stored, and the client should send no more.
    outlived_agent: bool


def store_entries(caller: Caller, agent: Agent, entries: list[Entry]) -> StoredJSON:
    """Merge entries into the agent's exchanges by key, so that a repeat changes nothing."""
    if caller.user or not caller.controls(agent):
        raise Refused("forbidden", f"This credential cannot write the transcript of {agent}.", status=403)
    given = len(entries)
    if agent.stopped_at:
        end = agent.stopped_at + _LAST_WORDS
        entries = list(takewhile(lambda entry: (entry.get("timestamp") or end) <= end, entries))
    masked = sum(_mask(entry) for entry in entries)
    with writing():
        exchanges = _store_exchanges(agent, entries)
        # A moderator's redaction must survive the client's next upload.
        step_entries = [e for e in entries if e["kind"] != PROMPT and not exchanges[e["exchange"]].redacted]
        events, withheld = _store_steps(agent, exchanges, step_entries)
        if events:
            append_events(events)
            notify_subscribers(events)
            warn_of_collisions(agent, [event for event in events if event.is_edit])
    return {"masked": masked + withheld, "outlived_agent": len(entries) < given}


def _mask(entry: Entry) -> int:
    places = [(entry, field) for field in _TEXT_FIELDS if field in entry]
    places += [(edit, "diff") for edit in entry.get("edits", ())]
    total = 0
    # Such a command holds the file's text, as `echo` or a here-document gives it.
    if written := next(filter(_names_secret_file, _WRITTEN_FILE.findall(entry.get("command", ""))), None):
        entry["command"], total = f"{_WITHHELD} > {written}", 1
    for holder, field in places:
        holder[field], count = mask_secrets(holder[field])
        total += count
    return total


def _store_exchanges(agent: Agent, entries: list[Entry]) -> dict[str, Exchange]:
    stored = Exchange.objects.filter(agent=agent)
    exchanges = {exchange.key: exchange for exchange in stored.filter(key__in={e["exchange"] for e in entries})}
    position = stored.aggregate(last=Max("position"))["last"] or 0
    new = []
    for entry in entries:
        if (exchange := exchanges.get(entry["exchange"])) is None:
            position += 1
            exchange = Exchange(agent=agent, position=position, key=entry["exchange"], timestamp=_time_of(entry))
            exchanges[exchange.key] = exchange
            new.append(exchange)
        if entry["kind"] == PROMPT and not exchange.redacted and entry.get("text", exchange.prompt) != exchange.prompt:
            exchange.prompt = entry["text"]
            if exchange.pk:
                exchange.save(update_fields=["prompt"])
    insert(new, set_ids=True)
    return exchanges


def _store_steps(agent: Agent, exchanges: dict[str, Exchange], entries: list[Entry]) -> tuple[list[Event], int]:
    stored = Step.objects.filter(exchange__in=exchanges.values(), key__in={entry["key"] for entry in entries})
    steps = {(step.exchange_id, step.key): step for step in stored}
    before = {place: [getattr(step, field) for field in _STEP_FIELDS] for place, step in steps.items()}
    events: list[Event] = []
    for entry in entries:
        place = (exchanges[entry["exchange"]].pk, entry["key"])
        if place not in steps:
            steps[place] = Step(exchange_id=place[0], key=entry["key"], kind=entry["kind"])
        step = steps[place]
        had_command, known_files = bool(step.command), {edit["file"] for edit in step.edits}
        for field in entry.keys() & _STEP_FIELDS:
            setattr(step, field, entry[field])
        new_files = [edit["file"] for edit in step.edits if edit["file"] not in known_files]
        events += _activity(agent, step, _time_of(entry), ran=bool(step.command) and not had_command, edited=new_files)
    withheld = sum(_withhold_secret_files(step) for step in steps.values())
    insert([step for place, step in steps.items() if place not in before])
    for place, values in before.items():
        if values != [getattr(steps[place], field) for field in _STEP_FIELDS]:
            steps[place].save()
    return events, withheld


def _withhold_secret_files(step: Step) -> bool:
    """A key file or a .env holds secrets of any form, which masking cannot be trusted to find."""
    secret_edits = [edit for edit in step.edits if is_secret_file(edit["file"])]
    for edit in secret_edits:
        edit["diff"] = _WITHHELD
    words = set(_SHELL_WORD.findall(step.command))
    if not (secret_edits or is_secret_file(step.file) or any(map(_names_secret_file, words))):
        return False
    step.input, step.output = step.input and _WITHHELD, step.output and _WITHHELD
    return True


def _names_secret_file(word: str) -> bool:
    return is_secret_file(word) and not _ATTRIBUTE.match(word)


def _activity(agent: Agent, step: Step, when: datetime, *, ran: bool, edited: Iterable[str]) -> list[Event]:
    """The status events by which the log shows commands and edits."""
    facts: list[dict[str, Any]] = [{"detail": step.command[:_COMMAND_LENGTH_IN_LOG]}] if ran else []
    facts += [
        {"detail": path, "is_edit": True, "file_name": path.rpartition("/")[2][:255]} for path in dict.fromkeys(edited)
    ]
    shared = {"status": Status.ACTIVE, "context": f"tool:{step.tool}"[:100], "exchange_id": step.exchange_id}
    return [Author.of_agent(agent).event(EventType.STATUS, timestamp=when, **shared, **fact) for fact in facts]


def _time_of(entry: Entry) -> datetime:
    when: datetime = entry.get("timestamp") or timezone.now()
    return when
