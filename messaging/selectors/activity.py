"""An agent's work as a row of short items, for following it as it happens."""

import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.db.models.functions import Left, Right

from hcom_cli.shared.wire.activity import ActivityItemJSON, ActivityJSON
from messaging.callers import Caller
from messaging.lib.api.wire import to_json
from messaging.models import Agent, Event, EventType, Exchange, Step, StepKind
from messaging.selectors.events import event_rows, last_event_id, present_events

# A step is stored piece by piece, as when a call's result follows the call. So the latest are looked at again.
_STEPS_REVISITED = 20
_ROWS_AT_ONCE = 100
_EVENTS_LOOKED_AT = 1000
_LONGEST_TEXT, _LONGEST_GIST, _RESULT_LINES = 20_000, 500, 3


class _Cursor(NamedTuple):
    """The first exchange to look at, the last step and event that are done with, and a checksum of what was shown."""

    position: int
    step: int
    event: int
    checksum: int


def activity_of(caller: Caller, agent: Agent, cursor: str | None) -> ActivityJSON:
    """With no cursor, it begins with the latest steps."""
    at = _Cursor(*map(int, cursor.split("."))) if cursor else _beginning(agent)
    has_transcript = caller.controls(agent)
    # Events first: then the steps that came before a stop are all there when the stop is.
    events = Event.objects.filter(actor=agent.name, agent=agent, id__gt=at.event).order_by("id")
    logged = list(event_rows(events.filter(exchange=None) if has_transcript else events)[:_ROWS_AT_ONCE])
    exchanges = Exchange.objects.filter(agent=agent, position__gte=at.position) if has_transcript else None
    items, position, step, has_more = ([], 0, 0, False) if exchanges is None else _transcript_items(exchanges, at)
    settled = zlib.crc32(to_json(items))
    if has_more:
        logged = []
    items += [_event_item(event) for event in present_events(logged, caller.device_id)]
    return {
        "items": items,
        "status": agent.status,
        "has_transcript": has_transcript,
        "has_more": has_more or len(logged) == _ROWS_AT_ONCE,
        "cursor": ".".join(map(str, _Cursor(position, step, logged[-1][0] if logged else at.event, settled))),
    }


def latest_events(caller: Caller, agent: Agent, count: int) -> list[dict[str, Any]]:
    """Newest first. For those who may read its transcript, without the events that repeat it."""
    events = Event.objects.filter(actor=agent.name, agent=agent).order_by("-id")
    looked_at = events.values_list("id", flat=True)[_EVENTS_LOOKED_AT:].first() or 0
    events = events.filter(exchange=None, id__gt=looked_at) if caller.controls(agent) else events
    return [
        {**_event_item(event), "event_id": event["id"], "timestamp": event["timestamp"]}
        for event in present_events(list(event_rows(events)[:count]), caller.device_id)
    ]


def _beginning(agent: Agent) -> _Cursor:
    last = Exchange.objects.filter(agent=agent).order_by("-position").values_list("pk", "position").first() or (0, 0)
    steps = Step.objects.filter(exchange=last[0]).order_by("-id").values_list("id", flat=True)
    return _Cursor(last[1], next(iter(steps[_STEPS_REVISITED : _STEPS_REVISITED + 1]), 0), last_event_id(), 0)


def _transcript_items(exchanges: QuerySet[Exchange], at: _Cursor) -> tuple[list[ActivityItemJSON], int, int, bool]:
    """The items, the position and step to go on from, and whether there are more already."""
    prompts = exchanges.order_by("position").values_list("pk", "position", Left("prompt", _LONGEST_TEXT + 1))
    items: list[ActivityItemJSON] = []
    position, step = at.position, at.step
    for number, (exchange_id, position, prompt) in enumerate(prompts[:3]):
        if prompt:
            items.append({"id": f"prompt {position}", "kind": "prompt", "text": _cut(prompt, _LONGEST_TEXT)})
        after = at.step if position == at.position else 0
        steps = _steps(exchange_id, after)
        items += [item for one in steps for item in _step_items(one)]
        step = steps[-_STEPS_REVISITED - 1]["id"] if len(steps) > _STEPS_REVISITED else after
        if len(steps) == _ROWS_AT_ONCE or number == 2:
            return items, position, step, True
    return items, position, step, False


def _steps(exchange_id: int, after: int) -> list[dict[str, Any]]:
    steps: QuerySet[Any, Any] = Step.objects.filter(exchange=exchange_id, id__gt=after).exclude(kind=StepKind.CONTEXT)
    starts = {f"{column}_start": Left(column, _LONGEST_TEXT + 1) for column in ("text", "command", "input")}
    columns = ("id", "kind", "status", "tool", "file", "is_error", "exit_code")
    return list(steps.order_by("id").values(*columns, **starts, end=Right("output", _LONGEST_GIST))[:_ROWS_AT_ONCE])


def _step_items(step: dict[str, Any]) -> Iterator[ActivityItemJSON]:
    if step["kind"] != StepKind.TOOL:
        text = _cut(step["text_start"] or step["command_start"], _LONGEST_TEXT)
        text = f"[{step['status']}] {text}" if step["status"] else text
        if text:
            yield {"id": f"step {step['id']}", "kind": step["kind"], "text": text}
        return
    gist = _cut(step["command_start"] or step["file"] or step["input_start"], _LONGEST_GIST)
    yield {"id": f"step {step['id']}", "kind": "tool", "text": f"{step['tool']} {gist}".strip()}
    lines = step["end"].strip().splitlines() if step["command_start"] or step["is_error"] else []
    if len(lines) > _RESULT_LINES or (lines and len(step["end"]) == _LONGEST_GIST):
        lines = ["...", *lines[-_RESULT_LINES:]]
    if step["is_error"]:
        lines.append("(failed)" if step["exit_code"] is None else f"(failed, exit code {step['exit_code']})")
    if lines:
        yield {"id": f"result {step['id']}", "kind": "result", "text": "\n".join(lines)}


def _event_item(event: Any) -> ActivityItemJSON:
    data = event["data"]
    if event["type"] == EventType.MESSAGE:
        head, rest = f"#{event['id']} to {', '.join(data['delivered_to']) or 'no agent'}", data.get("text")
    elif event["type"] == EventType.BUNDLE:
        head, rest = data.get("bundle_id", ""), data.get("title")
    elif event["type"] == EventType.LIFE:
        head = " ".join(filter(None, [data["action"], data.get("approval"), data.get("by") and f"by {data['by']}"]))
        rest = data.get("reason") or data.get("detail")
    else:
        head, rest = data["status"], data["detail"]
    text = f"{head}: {_cut(rest, _LONGEST_TEXT)}" if rest else head
    return {"id": f"event {event['id']}", "kind": event["type"], "text": text}


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}..."
