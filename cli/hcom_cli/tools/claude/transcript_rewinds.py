"""Turns that the user has rewound. The file goes on, and the next prompt's parent is a record from before them."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from hcom_cli.tools.claude.transcript_prompts import content_of, is_prompt
from hcom_cli.transcripts.entries import Entry, Record, State, mapping, string, text_of, undo
from hcom_cli.transcripts.lines import Line

_REMEMBERED, _ID_LENGTH = 12, 12


def follow_branch(record: Record, line: Line, state: State) -> Iterator[Entry]:
    """The cursor knows the last records under the latest prompt. Only going on from elsewhere costs a look back."""
    if not (uuid := string(record.get("uuid"))):
        return
    parent, branch = _parent(record), state.get("branch", [])
    goes_on = parent[-_ID_LENGTH:] in branch if parent else not _starts_over(record)
    moves = is_prompt(record) or record.get("subtype") == "compact_boundary"
    if moves or goes_on:
        state["branch"] = [*([] if moves else branch[-_REMEMBERED:]), uuid[-_ID_LENGTH:]]
    if goes_on or not (moves or _is_local(record)):
        return
    tree: _Tree = line.memo.setdefault("tree", _Tree())
    if (undone := tree.undone_by(record, line)) is None:
        return
    if state.get("exchange") in undone:  # A summary or a `!command` that follows a rewind must not be undone with it.
        state["exchange"] = uuid
    if moves:
        yield from tree.mark(undone)


def _parent(record: Record) -> str:
    """A summary of part of the session names where that part begins or ends, and undoes nothing."""
    if "messagesSummarized" in mapping(record.get("compactMetadata")):
        return ""
    return string(record.get("parentUuid")) or string(record.get("logicalParentUuid"))


def _starts_over(record: Record) -> bool:
    """In versions without turnOrigin, a prompt can lack a parent though the session goes on."""
    return record.get("parentUuid", "") is None and record.get("turnOrigin") == "human" and is_prompt(record)


def _is_local(record: Record) -> bool:
    """A command that Claude Code runs itself. Its parent can be stale, so it is no proof of a rewind."""
    return record.get("subtype") == "local_command" or text_of(content_of(record)).startswith("<bash-input>")


@dataclass
class _Tree:
    """The file's records up to `offset`, in order."""

    offset: int = 0
    parents: dict[str, str] = field(default_factory=dict)
    prompts: set[str] = field(default_factory=set)
    # Typed in mid-turn: each is an exchange, which goes with the turn that it joined.
    queued: set[str] = field(default_factory=set)
    undone: set[str] = field(default_factory=set)

    def undone_by(self, record: Record, line: Line) -> set[str] | None:
        """The exchanges that are given up if the session goes on from this record. None if it does not tell."""
        for earlier, _ in line.earlier(self.offset):
            self._add(earlier)
        self.offset, tip = line.offset, _parent(record)
        # A resumed session can repeat records.
        if record["uuid"] in self.parents or (tip and tip not in self.parents):
            return None
        standing, dead = set(), set()
        while tip:
            standing.add(tip)
            tip = self.parents[tip]
        # Parallel calls branch too, so only a prompt starts a branch that was given up.
        for uuid, parent in self.parents.items():
            if uuid not in standing and (uuid in self.prompts or parent in dead):
                dead.add(uuid)
        return dead & (self.prompts | self.queued)

    def mark(self, undone: set[str]) -> Iterator[Entry]:
        # Going back to a branch makes it stand again, and an earlier pass may have undone any of these.
        changed = undone ^ self.undone if self.undone else self.prompts | self.queued if undone else set()
        yield from (undo(uuid, uuid in undone) for uuid in sorted(changed))
        self.undone = undone

    def _add(self, record: Record) -> None:
        uuid, parent = string(record.get("uuid")), _parent(record)
        if not uuid or uuid in self.parents or record.get("isSidechain"):
            return
        # Real files name parents that they lack.
        is_known = parent in self.parents or _starts_over(record)
        self.parents[uuid] = parent if is_known else next(reversed(self.parents), "")
        if is_prompt(record):
            self.prompts.add(uuid)
        elif mapping(record.get("attachment")).get("type") == "queued_command":
            self.queued.add(uuid)
