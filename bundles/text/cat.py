"""The text of `bundle cat`: one bundle or its lineage, whole, in part, or within a budget."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from bundles.models import Bundle
from bundles.refs import Span, parse_event_refs
from bundles.selectors.expansion import expand, expand_lineage
from bundles.text.budget import (
    BYTES_PER_TOKEN,
    MINIMUM_TOKENS,
    Part,
    byte_size,
    estimate_tokens,
    lower_to_fit,
    pieces_of,
)
from bundles.text.layout import Layout
from bundles.text.repeats import Repeats
from hcom_cli.shared.wire.bundles import ExpansionJSON
from messaging.lib.errors import Refused

# Each kind of part that `--part` can ask for, and what a budget calls those that it has cut.
KINDS = {
    "description": "description",
    "opening": "where the work stands",
    "files": "file lines",
    "excerpts": "excerpts",
    "diffs": "diffs",
    "contents": "saved copies",
    "transcript": "exchanges",
    "events": "events",
}
_CUT_MARK = "…\n"


def read_bundle(
    bundle: Bundle,
    seen_from: str | None,
    *,
    contents: bool = False,
    chain: bool = False,
    part: str | None = None,
    budget: int | None = None,
    drift: Mapping[str, Any] | None = None,
) -> Iterator[str]:
    """The text in pieces. `drift` has what the reader's client found for each bundle, by id."""
    if budget is not None and budget < MINIMUM_TOKENS:
        raise Refused("budget_too_small", f"A budget is at least {MINIMUM_TOKENS} tokens.")
    kind, spans = _parse_part(part) if part else (None, [])
    contents = contents or kind == "contents"
    expansions = (
        expand_lineage(bundle, seen_from, contents=contents)
        if chain
        else [expand(bundle, seen_from, contents=contents)]
    )
    wanted = _wanted_parts(expansions, drift or {}, kind, spans, for_budget=budget is not None)
    if (first := next(wanted, None)) is None:
        raise Refused("no_such_part", f"{bundle.pk} has no {part}.", status=404)
    parts = itertools.chain([first], wanted)
    if budget is None:
        return pieces_of(parts)
    return iter([_fitted(list(parts), budget, f"hcom bundle cat {bundle.pk}{' --chain' if chain else ''}")])


def token_counts(bundle: Bundle, seen_from: str | None) -> tuple[int, int]:
    """The size of its text, and about the size with the saved copies."""
    size = sum(map(byte_size, read_bundle(bundle, seen_from)))
    copies = bundle.files.filter(content__isnull=False).values_list("content__size", "lines", "path")
    added = sum(length + 4 * lines + len(path) + 10 for length, lines, path in copies)
    return estimate_tokens(size), estimate_tokens(size + added)


def _parse_part(typed: str) -> tuple[str, list[Span]]:
    kind, _, numbers = typed.strip().lower().partition(":")
    if kind not in KINDS or (numbers and kind not in ("transcript", "events")):
        hint = f"Use {', '.join(KINDS)}; the last two take a range, as in transcript:3-5."
        raise Refused("bad_part", f"{typed[:80]!r} is not a part of a bundle.", hint)
    return kind, parse_event_refs([numbers])


def _wanted_parts(
    expansions: list[ExpansionJSON], drift: Mapping[str, Any], kind: str | None, spans: list[Span], *, for_budget: bool
) -> Iterator[Part]:
    """Made one at a time, so that a text with no budget is never in memory twice."""
    gap = ""
    # A part that is asked for by itself is printed whole.
    repeats = Repeats([] if kind else expansions[-1]["opening"])
    for expansion in expansions:
        layout = Layout(expansion, drift.get(expansion["bundle_id"]), repeats, for_budget=for_budget)
        layout.top.text = gap + layout.top.text
        for part in layout.parts(is_ancestor=expansion is not expansions[-1]):
            if kind in (None, part.kind) and (not spans or any(span.select_from([part.number or 0]) for span in spans)):
                gap = "\n"
                yield part


def _size(parts: Sequence[Part]) -> int:
    return sum(map(byte_size, pieces_of(parts)))


def _fitted(parts: list[Part], budget: int, command: str) -> str:
    total = budget * BYTES_PER_TOKEN
    if _size(parts) <= total:
        return "".join(pieces_of(parts))
    lower_to_fit(parts, total - byte_size(_longest_ending(parts, budget, command)))
    # What is over now is the last bundle's description, which no form leaves out.
    fixed = [part for part in parts if part.kind == "description" and all(text for _, text in part.lower)]
    cut = [part for part in parts if part.level]
    if _size(parts) + byte_size(_ending(cut, budget, command)) > total:
        cut += fixed[:1]
    ending = _ending(cut, budget, command)
    room = total - byte_size(ending)
    if fixed and (excess := _size(parts) - room) > 0:
        fixed[0].text, fixed[0].level = _clip(fixed[0].shown, max(byte_size(fixed[0].shown) - excess, 40)), 0
    return _clip("".join(pieces_of(parts)), room) + ending


def _clip(text: str, size: int) -> str:
    if byte_size(text) <= size:
        return text
    return text.encode()[: max(size - byte_size(_CUT_MARK), 0)].decode(errors="ignore") + _CUT_MARK


def _ending(cut: Sequence[Part], budget: int, command: str) -> str:
    """What was left out, and the command that gets each part."""
    lines = [f"\nLeft out to fit {budget} tokens:\n"]
    for kind, name in KINDS.items():
        if parts := [part for part in cut if part.kind == kind]:
            numbers = [part.number for part in parts if part.number is not None]
            span = f":{Span(min(numbers), max(numbers))}" if numbers else ""
            shortened = sum(bool(part.shown) for part in parts)
            counts = ((len(parts) - shortened, "omitted"), (shortened, "shortened"))
            amount = ", ".join(f"{count} {how}" for count, how in counts if count)
            lines.append(
                f"  {name} ({'in part' if kind == 'description' else amount}): {command} --part {kind}{span}\n"
            )
    return "".join(lines)


def _longest_ending(parts: Sequence[Part], budget: int, command: str) -> str:
    """No ending is longer than this one, so its room can be set aside before we know what it will say."""
    numbers = [part.number or 0 for part in parts]
    slack = len(f", {len(parts)} shortened") + 2 * len(str(max(numbers)))
    return _ending(parts, budget, command) + " " * (slack * len({part.kind for part in parts if part.number}))
