"""An exchange keeps each kind of step in a list of its own. Its `order` says how they were interleaved.

An entry names the list that the next step is in. Talk is one text, so its entry also counts lines, as in `text:3`:
a redaction changes a text's length, but not its number of lines.
"""

from collections import deque
from collections.abc import Iterator
from typing import Any, NamedTuple

from hcom_cli.shared.wire.transcripts import ExchangeJSON
from messaging.models.transcripts import StepKind, StepStatus
from messaging.selectors.notes import StepRow

# An exchange with no `order` is read in this one.
_USUAL = ("words", "injected", "tools", "edits", "plans", "todos", "tasks", "summary", "questions", "text", "errors")
_LISTS: dict[str, str] = {
    StepKind.TOOL: "tools",
    StepKind.CONTEXT: "injected",
    StepKind.ERROR: "errors",
    StepKind.WORDS: "words",
    StepKind.PLAN: "plans",
    StepKind.TASK: "tasks",
    StepKind.QUESTION: "questions",
    StepKind.TODOS: "todos",
    StepKind.SUMMARY: "summary",
}


class Item(NamedTuple):
    kind: str
    value: Any


def order_of(steps: list[StepRow]) -> list[str]:
    """Empty if it is the usual one."""
    last = {step["kind"]: step for step in steps}
    order = []
    for step in steps:
        kind = step["kind"]
        if kind == StepKind.TEXT and step["text"]:
            lines = step["text"].count("\n") + 1
            order.append(f"text:{lines}")
        elif kind in _LISTS and _is_listed(step, is_last=step is last[kind]):
            order.append(_LISTS[kind])
        order += ["edits"] * len(step["edits"])
    return [] if order == sorted(order, key=lambda entry: _USUAL.index(entry.partition(":")[0])) else order


def _is_listed(step: StepRow, *, is_last: bool) -> bool:
    match step["kind"]:
        case StepKind.WORDS:
            return bool(step["text"] or step["command"])
        case StepKind.PLAN:
            return bool(step["text"])
        case StepKind.QUESTION:
            return bool(step["status"] != StepStatus.ANSWERED)
        case StepKind.TODOS | StepKind.SUMMARY:
            return is_last
    return True


def items_in_order(exchange: ExchangeJSON) -> Iterator[Item]:
    """All that followed the prompt. An imported `order` may be wrong, so what it leaves out comes at the end."""
    held: dict[str, Any] = dict(exchange)
    held |= {kind: [held[kind]] if held.get(kind) else [] for kind in ("todos", "summary")}
    held["errors"] = [error for error in exchange.get("errors", ()) if not error["tool"]]
    held["text"] = exchange["action"].split("\n") if exchange["action"] else []
    rest = {kind: deque(held.get(kind, ())) for kind in _USUAL}
    for entry in exchange.get("order", ()):
        kind, _, count = entry.partition(":")
        if kind == "text" and rest[kind] and count.isdecimal():
            yield Item(kind, "\n".join(rest[kind].popleft() for _ in range(min(int(count[:9]), len(rest[kind])))))
            # An empty line parts two pieces of talk.
            if rest[kind] and not rest[kind][0]:
                rest[kind].popleft()
        elif kind != "text" and rest.get(kind):
            yield Item(kind, rest[kind].popleft())
    rest["text"] = deque(["\n".join(rest["text"])] if rest["text"] else [])
    for kind in _USUAL:
        yield from (Item(kind, value) for value in rest[kind])


def texts_in(value: Any) -> Iterator[str]:
    """What people and tools wrote in an item's value."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from texts_in([one for key, one in value.items() if key not in ("name", "status", "tool", "id")])
    elif isinstance(value, list):
        for one in value:
            yield from texts_in(one)
