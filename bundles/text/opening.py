"""The opening of `bundle cat`, with the shorter forms that a budget may put in place of its points."""

import posixpath
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from bundles.text.budget import Heading, Part, Stage
from hcom_cli.shared.text.terminal import indented, safe_line
from hcom_cli.shared.wire.openings import PointJSON

TITLE = "WHERE THE WORK STANDS"
TITLES = {
    "task": "The task",
    "words": "The user's other words, oldest first",
    "plan": "The plan",
    "todos": "Open todos",
    "summary": "The latest summary of earlier work, by the model and not the user",
    "answer": "The last answer",
    "failure": "Recent commands that failed",
    "question": "Questions that the user has not answered",
    "request": "Requests that have no answer",
    "stop": "Why it stopped",
    "file": "Edited files",
    "unread": "Could not be read from the session's file",
}
# So many of the last edited files keep their names for as long as the opening can spare the room.
NAMED_FILES = 60
_LISTED = ("words", "failure", "question", "request")
# A budget shrinks all long texts together, each to its share: this many times the size of one of the user's remarks.
_SHARES = {"task": 6, "plan": 18, "todos": 18, "summary": 32, "answer": 6, "description": 8, "words": 1}
_OTHER_SHARE, _LAST_WORDS_SHARE = 3, 4
_SHORTEST = 140
_SIZES = [
    *((Stage.LONG_TEXTS + step, int(_SHORTEST * 1.25 ** (30 - step))) for step in range(31)),
    *((Stage.SHORT_TEXTS + step, int(_SHORTEST / 1.25 ** (step + 1))) for step in range(8)),
]
_DROPPED_AT = {
    "failure": Stage.FAILURES,
    "unread": Stage.FAILURES,
    "words": Stage.WORDS,
    "summary": Stage.SUMMARY,
    "plan": Stage.PLAN,
}
_MARGIN = "    "


def source_of(point: PointJSON, transcript_of: str | None) -> str:
    """Which exchange a point is from, and the few words about it."""
    return ", ".join(filter(None, [_place(point, transcript_of), safe_line(point["about"])]))


def _place(point: PointJSON, transcript_of: str | None) -> str:
    agent = "" if point["agent"] == transcript_of else f"{safe_line(point['agent'])} "
    return "" if point["position"] is None else f"{agent}#{point['position']}"


def shorter_forms(text: str, share: int, lay_out: Callable[[str], str]) -> list[tuple[int, str]]:
    """Each keeps the start and the end, where a request or a conclusion most often is."""
    forms, size = [], len(text)
    for stage, unit in _SIZES:
        if (wanted := max(share * unit, _SHORTEST)) < size - 20:
            size, tail = wanted, wanted // (4 if wanted < 400 else 2)
            forms.append((stage, lay_out(f"{text[: size - tail]} […] {text[-tail:]}")))
    return forms


def shorter_descriptions(text: str, lay_out: Callable[[str], str]) -> list[tuple[int, str]]:
    return shorter_forms(text, _SHARES["description"], lay_out)


def opening_parts(
    points: Sequence[PointJSON], section: tuple[Heading, ...], transcript_of: str | None, *, for_budget: bool
) -> Iterator[Part]:
    summary = next((point for point in points if point["kind"] == "summary"), None)
    for kind, grouped in groupby(points, key=lambda point: point["kind"]):
        group = list(grouped)
        if kind == "file":
            yield from _file_parts([point["text"] for point in group], section)
            continue
        headings = (*section, Heading(f"\n{TITLES[kind]}:\n")) if kind in _LISTED else section
        for point in group:
            lay_out = _layout_of(point, transcript_of)
            lower = _lower(point, lay_out, point is group[-1], summary) if for_budget else []
            yield Part("opening", lay_out(point["text"]), headings, lower=lower)


def _layout_of(point: PointJSON, transcript_of: str | None) -> Callable[[str], str]:
    """With a margin, so that no line of a text can pass for one of ours."""
    if point["kind"] in _LISTED:
        about = f"({safe_line(point['about'])})" if point["about"] else ""
        start = f"  {' '.join(filter(None, [_place(point, transcript_of), about]))}: "
    else:
        source = source_of(point, transcript_of)
        start = f"\n{TITLES[point['kind']]}{f' ({source})' if source else ''}:\n{_MARGIN}"
    return lambda text: f"{start}{indented(text, _MARGIN)}\n"


def _lower(
    point: PointJSON, lay_out: Callable[[str], str], is_last: bool, summary: PointJSON | None
) -> list[tuple[int, str]]:
    kind = point["kind"]
    share, dropped_at = _SHARES.get(kind, _OTHER_SHARE), _DROPPED_AT.get(kind, Stage.LAST_POINTS)
    if kind == "words" and is_last:
        share, dropped_at = _LAST_WORDS_SHARE, Stage.LAST_POINTS
    elif kind == "words" and summary and _is_before(point, summary):
        dropped_at = Stage.SUMMED_UP_WORDS
    elif kind == "plan" and point["about"] == "rejected":
        share //= 2
    forms = shorter_forms(point["text"], share, lay_out)
    return (
        forms if kind in ("task", "answer") else [*(form for form in forms if form[0] < dropped_at), (dropped_at, "")]
    )


def _is_before(point: PointJSON, other: PointJSON) -> bool:
    return point["agent"] == other["agent"] and (point["position"] or 0) < (other["position"] or 0)


def _file_parts(paths: list[str], section: tuple[Heading, ...]) -> Iterator[Part]:
    root = posixpath.commonprefix(paths).rpartition("/")[0]
    headings = (
        *section,
        Heading(f"\n{TITLES['file']}, besides any under FILES{f' (in {safe_line(root)})' if root else ''}:\n"),
    )
    for number, path in enumerate(paths):
        stage = Stage.EDITED_FILES if len(paths) - number <= NAMED_FILES else Stage.UNCHANGED_FILES
        name = safe_line(path[len(root) + 1 :] if root else path)
        yield Part("opening", f"  {name}\n", headings, lower=[(stage, "")])
