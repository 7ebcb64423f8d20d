"""Laying out an exchange: its steps in order, and which of them a page shows and opens."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django import template
from django.http import HttpRequest

from hcom_cli.shared.wire.transcripts import ExchangeJSON
from messaging.lib.pages import paging
from messaging.selectors.exchange_order import Item, items_in_order, texts_in

register = template.Library()

_STEPS_PER_PART, _FAILURES_LINKED, _DIFFS_OPEN = 100, 20, 3
_STEP_LENGTH = 8000
_MOST_MARKS = 32


class Shown(NamedTuple):
    number: int
    kind: str
    value: Any
    has_failed: bool
    is_open: bool
    # None shows its texts whole.
    length: int | None
    is_cut: bool


def _has_failed(item: Item) -> bool:
    return item.kind == "errors" or (item.kind == "tools" and item.value["is_error"])


def _shown(
    items: list[Item], numbers: list[int], length: int, whole: int = 0, marks: Sequence[str] = ()
) -> list[Shown]:
    diffs = [number for number in numbers if items[number - 1].kind == "edits"][:_DIFFS_OPEN]
    shown = []
    for number in numbers:
        item = items[number - 1]
        has_failed, is_whole = _has_failed(item), number == whole
        is_open = has_failed or is_whole or number in diffs or _marks_in(item, marks) > 0
        is_cut = not is_whole and any(len(text) > length for text in texts_in(item.value))
        shown.append(Shown(number, *item, has_failed, is_open, None if is_whole else length, is_cut))
    return shown


def _marks_in(item: Item, marks: Sequence[str]) -> int:
    return sum(any(mark in text for text in texts_in(item.value)) for mark in marks)


@register.simple_tag
def whole_exchange(request: HttpRequest, exchange: ExchangeJSON) -> dict[str, Any]:
    """The part that holds the step that `steps` names, which is shown whole; or else the one with the most `mark`s."""
    items = list(items_in_order(exchange))
    marks = request.GET.getlist("mark")[:_MOST_MARKS]
    counts = [_marks_in(item, marks) for item in items]
    found = counts.index(max(counts)) + 1 if any(counts) else 0
    chosen = paging.number_in(request.GET, "steps") or found
    part = paging.part(request, "steps", len(items), _STEPS_PER_PART, default=found)
    numbers = list(range(part.start + 1, part.end + 1))
    failed = [number for number, item in enumerate(items, 1) if _has_failed(item)]
    return {
        "steps": _shown(items, numbers, _STEP_LENGTH, chosen, marks),
        "part": part,
        "found": found,
        "length": None,
        "ends_in_error": _ends_in_error(items),
        "failures": len(failed),
        "failed": failed[-_FAILURES_LINKED:],
    }


@register.simple_tag
def short_exchange(exchange: ExchangeJSON, room: int, length: int) -> dict[str, Any]:
    """The last steps, and the latest failures before them."""
    items = list(items_in_order(exchange))
    numbers = list(range(1, len(items) + 1))
    failed = [number for number in numbers[:-room] if _has_failed(items[number - 1])]
    numbers = [*failed[-room:], *numbers[-room:]]
    return {
        "steps": _shown(items, numbers, length),
        "left_out": len(items) - len(numbers),
        "length": length,
        "ends_in_error": _ends_in_error(items),
    }


def _ends_in_error(items: list[Item]) -> bool:
    return bool(items) and items[-1].kind == "errors"


@register.filter
def ends(text: str, length: int | None) -> str:
    """A text's beginning and its end, where a command says how it went."""
    if length is None or len(text) <= length:
        return text
    half = length // 2
    return f"{text[:half]}\n… {len(text) - 2 * half:,} more characters …\n{text[-half:]}"
