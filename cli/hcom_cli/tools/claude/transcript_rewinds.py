"""Turns that the user has rewound. The file goes on, and the next prompt's parent is a record from before them."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from hcom_cli.tools.claude.transcript_prompts import is_prompt
from hcom_cli.transcripts.entries import Entry, Record, State, mapping, string, undo
from hcom_cli.transcripts.lines import Line

_REMEMBERED, _ID_LENGTH = 12, 12


def follow_branch(record: Record, line: Line, state: State) -> Iterator[Entry]:
    """The cursor knows the last records under the latest prompt. Only a prompt elsewhere costs a look back."""
    if not (uuid := string(record.get("uuid"))):
        return
    parent, branch = _parent(record), state.get("branch", [])
    goes_on = not parent or parent[-_ID_LENGTH:] in branch
    if is_prompt(record):
        state["branch"] = [uuid[-_ID_LENGTH:]]
        if not goes_on:
            yield from line.memo.setdefault("tree", _Tree()).move_to(record, line)
    elif goes_on:
        state["branch"] = [*branch[-_REMEMBERED:], uuid[-_ID_LENGTH:]]


def _parent(record: Record) -> str:
    return string(record.get("parentUuid")) or string(record.get("logicalParentUuid"))


@dataclass
class _Tree:
    """The file's records up to `offset`, in order."""

    offset: int = 0
    parents: dict[str, str] = field(default_factory=dict)
    prompts: set[str] = field(default_factory=set)
    # Typed in mid-turn: each is an exchange, which goes with the turn that it joined.
    queued: set[str] = field(default_factory=set)
    undone: set[str] = field(default_factory=set)

    def move_to(self, prompt: Record, line: Line) -> Iterator[Entry]:
        for record, _ in line.earlier(self.offset):
            self._add(record)
        self.offset = line.offset
        # A resumed session can repeat records.
        if prompt["uuid"] in self.parents or (tip := _parent(prompt)) not in self.parents:
            return
        standing, dead = set(), set()
        while tip:
            standing.add(tip)
            tip = self.parents[tip]
        # Parallel calls branch too, so only a prompt starts a branch that was given up.
        for uuid, parent in self.parents.items():
            if uuid not in standing and (uuid in self.prompts or parent in dead):
                dead.add(uuid)
        undone = dead & (self.prompts | self.queued)
        # Going back to a branch makes it stand again, and an earlier pass may have undone any of these.
        changed = undone ^ self.undone if self.undone else self.prompts | self.queued if undone else set()
        yield from (undo(uuid, uuid in undone) for uuid in sorted(changed))
        self.undone = undone

    def _add(self, record: Record) -> None:
        uuid, parent = string(record.get("uuid")), _parent(record)
        if not uuid or uuid in self.parents or record.get("isSidechain"):
            return
        # Real files name parents that they lack.
        self.parents[uuid] = parent if parent in self.parents else next(reversed(self.parents), "")
        if is_prompt(record):
            self.prompts.add(uuid)
        elif mapping(record.get("attachment")).get("type") == "queued_command":
            self.queued.add(uuid)
