"""Codex files its sessions by day, and only their first line says where they ran."""

from collections.abc import Iterator
from pathlib import Path

from hcom_cli.tools.codex.rollouts import earlier_rollouts
from hcom_cli.transcripts.entries import Record, mapping, moment_of, string
from hcom_cli.transcripts.lines import parse
from hcom_cli.transcripts.past_sessions import PastSession


def session_files(home: Path, root: Path) -> Iterator[Path]:
    return (home / "sessions").glob("**/rollout-*.jsonl")


def describe(path: Path, records: Iterator[Record]) -> PastSession | None:
    facts = mapping(next(records, {}).get("payload"))
    # Before `thread_source`, a subagent was told by its `source`.
    if facts.get("thread_source") not in (None, "user") or "subagent" in mapping(facts.get("source")):
        return None
    if earlier := earlier_rollouts(path):
        with earlier[0].open("rb") as first:
            facts |= {"timestamp": mapping(next(iter(parse(first.readline())[0]), {}).get("payload")).get("timestamp")}
    return PastSession(string(facts.get("id")), string(facts.get("cwd")), moment_of(facts), earlier)
