"""Merging the entries of a transcript into exchanges and their steps."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.db.models import Max
from django.utils import timezone

from messaging.callers import Author
from messaging.lib.statements import insert
from messaging.models import Agent, Event, EventType, Exchange, Status, Step, StepKind
from messaging.secrets.transcripts import TEXT_FIELDS, withhold_secret_files

# The kinds of entry that are about an exchange itself, and make no step.
PROMPT, UNDO = "prompt", "undo"
_STEP_FIELDS = (*TEXT_FIELDS, "status", "tool", "file", "is_error", "exit_code", "edits")
_COMMAND_LENGTH_IN_LOG = 500
Entry = dict[str, Any]


def store_exchanges(agent: Agent, entries: list[Entry]) -> dict[str, Exchange]:
    stored = Exchange.objects.filter(agent=agent)
    exchanges = {exchange.key: exchange for exchange in stored.filter(key__in={e["exchange"] for e in entries})}
    position = stored.aggregate(last=Max("position"))["last"] or 0
    new = []
    for entry in entries:
        if (exchange := exchanges.get(entry["exchange"])) is None:
            if entry["kind"] == UNDO:  # Of a turn that was never shared.
                continue
            position += 1
            exchange = Exchange(agent=agent, position=position, key=entry["exchange"], timestamp=_time_of(entry))
            exchanges[exchange.key] = exchange
            new.append(exchange)
        if changed := {name: value for name, value in _facts(entry).items() if getattr(exchange, name) != value}:
            _change(exchange, changed)
    insert(new, set_ids=True)
    return exchanges


def _facts(entry: Entry) -> dict[str, Any]:
    if entry["kind"] == PROMPT and "text" in entry:
        return {"prompt": entry["text"], "by_user": entry.get("by_user", True)}
    return {"undone": entry.get("undone", True)} if entry["kind"] == UNDO else {}


def _change(exchange: Exchange, facts: dict[str, Any]) -> None:
    if exchange.redacted:
        return
    vars(exchange).update(facts)
    if exchange.pk:
        exchange.save(update_fields=facts)


def store_steps(agent: Agent, exchanges: dict[str, Exchange], entries: list[Entry]) -> tuple[list[Event], int]:
    # A moderator's redaction must survive the client's next upload.
    entries = [e for e in entries if e["kind"] not in (PROMPT, UNDO) and not exchanges[e["exchange"]].redacted]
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
        ran = step.kind == StepKind.TOOL and bool(step.command) and not had_command
        events += _activity(agent, step, _time_of(entry), ran=ran, edited=new_files)
    withheld = sum(withhold_secret_files(step) for step in steps.values())
    insert([step for place, step in steps.items() if place not in before])
    for place, values in before.items():
        if values != [getattr(steps[place], field) for field in _STEP_FIELDS]:
            steps[place].save()
    return events, withheld


def _activity(agent: Agent, step: Step, when: datetime, *, ran: bool, edited: Iterable[str]) -> list[Event]:
    """The status events by which the log shows commands and edits."""
    facts: list[dict[str, Any]] = [{"detail": step.command[:_COMMAND_LENGTH_IN_LOG]}] if ran else []
    facts += [
        {"detail": path, "is_edit": True, "file_name": path.rpartition("/")[2][:255]} for path in dict.fromkeys(edited)
    ]
    shared: dict[str, Any] = {
        "status": Status.ACTIVE,
        "context": f"tool:{step.tool}"[:100],
        "exchange_id": step.exchange_id,
    }
    return [Author.of_agent(agent).event(EventType.STATUS, timestamp=when, **shared, **fact) for fact in facts]


def _time_of(entry: Entry) -> datetime:
    when: datetime = entry.get("timestamp") or timezone.now()
    return when
