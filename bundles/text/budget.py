"""Fit a text into a number of tokens by lowering the detail of its parts, the least important and oldest first."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, auto

BYTES_PER_TOKEN = 4
MINIMUM_TOKENS = 300


class Stage(IntEnum):
    """The order in which detail is given up."""

    CONTENTS = auto()
    EVENT_JSON = auto()
    TOOL_OUTPUT = auto()
    LONG_ANSWERS = auto()
    DIFFS = auto()
    EVENTS = auto()
    EXCHANGES = auto()
    UNCHANGED_FILES = auto()
    DRIFTED_FILES = auto()
    ANCESTORS = auto()
    # The opening. Its texts shrink by steps, which take the numbers after these two.
    LONG_TEXTS = 100
    FAILURES = 200
    SUMMED_UP_WORDS = auto()
    EDITED_FILES = auto()
    SHORT_TEXTS = 300
    WORDS = 400
    SUMMARY = auto()
    PLAN = auto()
    LAST_POINTS = auto()


@dataclass(eq=False)
class Part:
    """A piece of the text, under headings that show only while some part under them does."""

    kind: str
    text: str
    headings: tuple["Heading", ...] = ()
    number: int | None = None
    lower: Sequence[tuple[int, str]] = field(default_factory=list)
    level: int = 0

    @property
    def shown(self) -> str:
        return self.lower[self.level - 1][1] if self.level else self.text


@dataclass(eq=False)
class Heading:
    text: str
    # Takes its place once anything has to be cut.
    brief: str = ""


def byte_size(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode())


def estimate_tokens(size: int) -> int:
    return -(-size // BYTES_PER_TOKEN)


def pieces_of(parts: Iterable[Part]) -> Iterator[str]:
    seen: set[Heading] = set()
    for part in parts:
        if part.shown:
            yield from (heading.text for heading in part.headings if heading not in seen)
            seen.update(part.headings)
            yield part.shown


def lower_to_fit(parts: Sequence[Part], room: int) -> None:
    """Lower parts until they take at most `room` bytes, or until none can go lower."""
    for heading in {heading for part in parts for heading in part.headings}:
        heading.text = heading.brief or heading.text
    scale = _Scale(parts)
    steps = [(stage, part, level) for part in parts for level, (stage, _) in enumerate(part.lower)]
    taken = []
    for stage, part, level in sorted(steps, key=lambda step: step[0]):
        if scale.size <= room:
            break
        scale.set_level(part, level + 1)
        taken.append((stage, part, level))
    _give_back(taken, scale, room)


def _give_back(taken: list[tuple[int, Part, int]], scale: "_Scale", room: int) -> None:
    """One huge part may have cost many small ones their place before its own turn came. Undo what now fits.

    A stage ends at the first ordinary part that does not fit, so that the older is not kept in place of the newer.
    """
    ended: set[int] = set()
    for stage, part, level in reversed(taken):
        if part.level == level + 1 and stage not in ended:
            scale.set_level(part, level)
            if scale.size > room:
                if byte_size(part.shown) < room // 2:
                    ended.add(stage)
                scale.set_level(part, level + 1)


class _Scale:
    """The size of pieces_of(parts), kept current as parts change level."""

    def __init__(self, parts: Sequence[Part]) -> None:
        self.size = 0
        self.parts_under: Counter[Heading] = Counter()
        for part in parts:
            self._weigh(part, 1)

    def set_level(self, part: Part, level: int) -> None:
        self._weigh(part, -1)
        part.level = level
        self._weigh(part, 1)

    def _weigh(self, part: Part, sign: int) -> None:
        if not part.shown:
            return
        self.size += sign * byte_size(part.shown)
        for heading in part.headings:
            before = self.parts_under[heading]
            self.parts_under[heading] += sign
            if 0 in (before, before + sign):
                self.size += sign * byte_size(heading.text)
