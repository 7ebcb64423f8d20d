"""Exchanges as their readers see them, at three levels of detail."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import Case, Q, QuerySet, TextField, Value, When

from hcom_cli.shared.wire.transcripts import ExchangeJSON, ToolJSON
from messaging.callers import Caller
from messaging.lib.errors import Refused
from messaging.lib.id_filters import IdColumn, id_in
from messaging.models import Agent, Exchange, Step, StepKind
from messaging.selectors.exchange_order import order_of
from messaging.selectors.messages import REDACTION_MARK
from messaging.selectors.notes import is_users_prompt, notes_of

DETAIL_LEVELS = ("normal", "full", "detailed")
# The keys that tell where the work stands, by the lowest level that has them. A handoff has them at every level.
FULL_NOTES = ("plans", "todos", "tasks", "summary", "questions")
DETAILED_NOTES = ("ended", "runs")
_NORMAL_ANSWER_LENGTH = 200
_LAST_POSITION = 2**31 - 1
_RANGE = re.compile(r"([0-9]{1,18})(\s*-\s*([0-9]{1,18})?)?")


def exchanges_visible_to(caller: Caller) -> QuerySet[Exchange]:
    if caller.is_staff:
        return Exchange.objects.all()
    if caller.is_whole_device:
        return Exchange.objects.filter(agent__device=caller.device_id)
    return Exchange.objects.filter(agent=caller.only_agent_id) if caller.only_agent_id else Exchange.objects.none()


def timeline_of(caller: Caller) -> QuerySet[Exchange]:
    """The same, for listing in the order of time."""
    return Exchange.objects.filter(id_in(IdColumn(exchanges_visible_to(caller)))).prefetch_related("agent")


def transcript_of(caller: Caller, agent: Agent) -> QuerySet[Exchange]:
    if not caller.controls(agent):
        raise Refused(
            "forbidden",
            f"The transcript of {agent} can be read only from its own device and by staff.",
            "Ask it for a bundle.",
            403,
        )
    return Exchange.objects.filter(agent=agent)


def parse_positions(typed: str) -> tuple[int, int]:
    """`7`, `7-9` or `7-`, as the first and last position."""
    if found := _RANGE.fullmatch(typed.strip()):
        first = int(found[1])
        last = int(found[3]) if found[3] else max(first, _LAST_POSITION) if found[2] else first
        if 1 <= first <= last:
            return min(first, _LAST_POSITION), min(last, _LAST_POSITION)
    raise Refused("bad_range", f"{typed[:80]!r} is not a range of exchanges.", "Write 7, 7-9 or 7-, counting from 1.")


def present_exchanges(
    exchanges: Iterable[Exchange], detail: str = "detailed", *, with_ending: bool = False, only: Q | None = None
) -> list[ExchangeJSON]:
    """One query, however many exchanges. `with_ending` keeps `ended` below the detailed level; `only` picks steps."""
    exchanges = list(exchanges)
    rows: QuerySet[Any, Any] = Step.objects.filter(exchange__in=[exchange.pk for exchange in exchanges]).order_by("id")
    rows = rows.filter(only) if only else rows
    columns = ["exchange", "kind", "status", "tool", "is_error", "text", "edits", "command"]
    if detail == "detailed":
        columns += ["file", "input", "output", "exit_code"]
    # A call's input can be a whole file, and is not read below the detailed level.
    about = Case(When(kind=StepKind.TOOL, then=Value("")), default="input", output_field=TextField())
    steps = defaultdict(list)
    for step in rows.values(*columns, about=about):
        steps[step["exchange"]].append(step)
    keep = DETAILED_NOTES if with_ending else ()
    return [at_detail(_whole(exchange, steps[exchange.pk]), detail, keep) for exchange in exchanges]


def _whole(exchange: Exchange, steps: list[Any]) -> ExchangeJSON:
    said = [step["text"] for step in steps if step["kind"] == StepKind.TEXT and step["text"]]
    edits = [edit for step in steps for edit in step["edits"] if not exchange.undone]
    notes = notes_of(exchange, steps)
    if order := order_of(steps):
        notes["order"] = order
    return {
        "position": exchange.position,
        "timestamp": exchange.timestamp.isoformat().replace("+00:00", "Z"),
        "detail": "detailed",
        "user": REDACTION_MARK if exchange.redacted else exchange.prompt if is_users_prompt(exchange) else "",
        "action": "\n\n".join(said),
        "answer": said[-1] if said else "",
        "files": list(dict.fromkeys(edit["file"] for edit in edits)),
        "tools": [_tool(step) for step in steps if step["kind"] == StepKind.TOOL],
        "edits": edits,
        "errors": [
            {"tool": step["tool"], "content": step.get("output") or step["text"]}
            for step in steps
            if step["is_error"] or step["kind"] == StepKind.ERROR
        ],
        "injected": [step["text"] for step in steps if step["kind"] == StepKind.CONTEXT],
        "redacted": exchange.redacted,
        **notes,
    }


def _tool(step: dict[str, Any]) -> ToolJSON:
    optional = ("file", "command", "input", "output", "exit_code")
    given: Any = {key: step[key] for key in optional if step.get(key) not in (None, "")}
    return {"name": step["tool"], "is_error": step["is_error"], **given}  # type: ignore[typeddict-item]


def at_detail(exchange: ExchangeJSON, detail: str, keep: Sequence[str] = ()) -> ExchangeJSON:
    """The exchange with no more detail than this, but for the keys to `keep`."""
    if DETAIL_LEVELS.index(detail) >= DETAIL_LEVELS.index(exchange["detail"]):
        return exchange
    lowered = exchange.copy()
    lowered["detail"] = detail
    lowered["tools"] = [{"name": tool["name"], "is_error": tool["is_error"]} for tool in exchange["tools"]]
    for key in ("edits", "errors", "injected", *DETAILED_NOTES, *(FULL_NOTES if detail == "normal" else ())):
        if key not in keep:
            lowered.pop(key, None)  # type: ignore[misc]
    if detail == "normal":
        lowered.pop("order", None)
        answer = lowered.get("answer", "") if "answer" in keep else lowered.pop("answer", "")
        lowered["action"] = answer if len(answer) <= _NORMAL_ANSWER_LENGTH else f"{answer[:_NORMAL_ANSWER_LENGTH]}..."
    return lowered
