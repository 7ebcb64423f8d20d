"""Codex CLI: ~/.codex/sessions/<date>/rollout-*.jsonl.

Steps come from the completed items, which look the same whether the model calls tools directly or from JavaScript.
A thread that an older version began has none, and is read from its messages and calls.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from hcom_cli.tools.codex.rollouts import earlier_rollouts, id_of
from hcom_cli.tools.codex.transcript_calls import read_call, read_output
from hcom_cli.tools.codex.transcript_items import read_work
from hcom_cli.transcripts.entries import (
    Entry,
    Record,
    State,
    mapping,
    mappings,
    sequence,
    step,
    string,
    text_of,
    typed_text,
    undo,
)
from hcom_cli.transcripts.lines import Line

# What Codex sends for the user when they accept a plan.
_APPROVALS = ("Implement the plan", "PLEASE IMPLEMENT THIS PLAN")
# An editor puts its open files first.
_AFTER_EDITOR_CONTEXT = re.compile(
    r"\A# (?:Context from my IDE|Files mentioned).*?^## My request for Codex:\s*", re.S | re.M
)
_SUMMARY_PREFACE = re.compile(r"\AAnother language model started .*\n+")
_SHELL = re.compile(r"<user_shell_command>\s*<command>(.*?)</command>(.*)</user_shell_command>", re.S)


def recognises(record: Record) -> bool:
    is_wrapped = record.get("type") in ("session_meta", "event_msg", "response_item") and "payload" in record
    return is_wrapped or record.get("record_type") == "state"


def ends_turn(record: Record) -> bool:
    return mapping(record.get("payload")).get("type") in ("task_complete", "turn_aborted")


def subagent_files(path: Path, state: State) -> list[Path]:
    if not (threads := tuple(state.get("subagents", ()))):
        return []
    # The folders are year/month/day, and a subagent starts no earlier than its parent.
    days = {path.parent, *(day for day in path.parent.parent.parent.parent.glob("2???/??/??") if day > path.parent)}
    return sorted(file for day in days for file in day.glob("rollout-*.jsonl") if file.stem.endswith(threads))


def read(record: Record, line: Line, state: State) -> Iterator[Entry]:
    payload = mapping(record.get("payload"))
    if payload.get("type") == "thread_rolled_back":
        yield from map(undo, _rolled_back(payload, line))
        return
    if record.get("type") == "session_meta":
        yield from map(undo, _reverted(mapping(payload.get("history_base")), line.path))
    yield from _read(record, line, state)


def _reverted(base: Record, path: Path) -> Iterator[str]:
    """The exchanges of the thread's earlier files that come after the place where this one goes on from."""
    for file in reversed(earlier_rollouts(path)):
        is_base = id_of(file) == base.get("thread_id")
        kept = base.get("end_byte_offset") if is_base else 0
        state: State = {}
        with suppress(OSError):  # Codex may be clearing it away.
            for record, line in Line(file, file.stat().st_size, "").earlier():
                prompts = [entry["exchange"] for entry in _read(record, line, state) if entry["kind"] == "prompt"]
                yield from prompts if isinstance(kept, int) and line.offset >= kept else ()
        if is_base:
            return


def _rolled_back(rollback: Record, line: Line) -> list[str]:
    """A rollback's count is of the turns that still stood, so the file is gone through again."""
    standing: list[str] = []
    state: State = {}
    for record, earlier in line.earlier():
        if (payload := mapping(record.get("payload"))).get("type") == "thread_rolled_back":
            del standing[_first_undone(standing, payload) :]
        else:
            standing += [entry["exchange"] for entry in _read(record, earlier, state) if entry["kind"] == "prompt"]
    return standing[_first_undone(standing, rollback) :]


def _first_undone(standing: list[str], rollback: Record) -> int:
    count = rollback.get("num_turns")
    return max(0, len(standing) - count) if isinstance(count, int) else len(standing)


def _read(record: Record, line: Line, state: State) -> Iterator[Entry]:
    # The first versions wrote the model's items bare.
    is_bare = "payload" not in record
    payload = record if is_bare else mapping(record["payload"])
    match "response_item" if is_bare else record.get("type"):
        case "session_meta" | "turn_context":
            state["folder"] = string(payload.get("cwd"))
            if payload.get("thread_source") == "subagent":
                state.setdefault("subagent", payload.get("id"))
        case "event_msg":
            yield from _event(payload, record, line.id, state)
        case "response_item" if payload.get("type") == "message":
            yield from (_bare_message if is_bare else _message)(payload, record, line.id, state)
        case "response_item" if "exchange" in state:
            is_output = string(payload.get("type")).endswith("_output")
            yield from (read_output if is_output else read_call)(payload, record, line, state)
        case "compacted":
            exchange, text = state.setdefault("exchange", line.id), string(payload.get("message"))
            summary = _SUMMARY_PREFACE.sub("", text) or "an encrypted summary"
            yield step(exchange, line.id, "summary" if text else "unread", record, summary)


def _exchange(turn: str, state: State) -> str:
    """A turn's latest exchange. A command can finish, and be recorded, after its turn was interrupted."""
    return string(state["exchange"]) if state.get("legacy") or state.get("turn") == turn else turn


def _event(payload: Record, record: Record, line_id: str, state: State) -> Iterator[Entry]:
    turn = string(payload.get("turn_id")) or string(state.get("turn")) or line_id
    exchange = _exchange(turn, state)
    match payload.get("type"):
        # A subagent's file can start with a copy of its parent's.
        case "item_completed" if state.get("subagent") in (None, payload.get("thread_id")):
            item = mapping(payload.get("item"))
            yield from _item(item, turn, string(item.get("id")) or line_id, record, state)
        case "user_message" if "turn" not in state and payload.get("kind") in (None, "plain"):
            state["legacy"] = True
            images = len(sequence(payload.get("images"))) + len(sequence(payload.get("local_images")))
            yield from _prompt(line_id, typed_text(string(payload.get("message")), images), record, state)
        case "agent_message" if state.get("legacy") and (text := string(payload.get("message"))):
            yield step(exchange, line_id, "text", record, text)
        case "task_complete" if error := payload.get("error"):
            yield step(exchange, "error", "error", record, string(mapping(error).get("message")) or str(error))
        case "error" if "exchange" in state:
            yield step(exchange, "error", "error", record, string(payload.get("message")))
        case "turn_aborted" if "exchange" in state and payload.get("reason") == "interrupted":
            yield step(exchange, "aborted", "aborted", record)


def _item(item: Record, turn: str, key: str, record: Record, state: State) -> Iterator[Entry]:
    exchange = _exchange(turn, state)
    match item.get("type"):
        case "Plan" if text := string(item.get("text")):
            state["plan"] = [exchange, key]
            yield step(exchange, key, "plan", record, text) | {"status": "proposed"}
        case _ if state.get("legacy"):
            pass
        case "UserMessage":
            images = sum("image" in string(part.get("type")).lower() for part in mappings(item.get("content")))
            # A second prompt in one turn was typed while the model was working.
            exchange, state["turn"] = key if state.get("turn") == turn else turn, turn
            yield from _prompt(exchange, typed_text(text_of(item.get("content")), images), record, state)
        case "AgentMessage":
            if text := text_of(item.get("content")):
                yield step(exchange, key, "text", record, text)
        case "HookPrompt":
            yield step(exchange, key, "context", record, text_of(item.get("fragments")))
        case "CommandExecution" if item.get("source") == "user_shell":
            call = step(state.setdefault("exchange", turn), key, "words", record)
            yield from read_work(call, item, state)
        case _:
            yield from read_work(step(exchange, key, "tool", record), item, state)


def _prompt(exchange: str, text: str, record: Record, state: State) -> Iterator[Entry]:
    if (plan := state.pop("plan", None)) and text.startswith(_APPROVALS):
        yield step(plan[0], plan[1], "plan", record) | {"status": "approved"}
    state["exchange"] = exchange
    entry = step(exchange, "prompt", "prompt", record, _AFTER_EDITOR_CONTEXT.sub("", text) or "[attachment]")
    yield entry | {"by_user": False} if text.startswith("<subagent_notification>") else entry


def _message(payload: Record, record: Record, line_id: str, state: State) -> Iterator[Entry]:
    """Of the messages as the model got them, those that nothing else records."""
    about = mapping(payload.get("internal_chat_message_metadata_passthrough"))
    turn, text = string(about.get("turn_id")), text_of(payload.get("content"))
    if turn and text and "hooks.additional_context" in sequence(about.get("content_item_kinds")):
        yield step(_exchange(turn, state), string(payload.get("id")) or line_id, "context", record, text)
    elif state.get("legacy") and payload.get("role") == "user" and (shell := _SHELL.match(text)):
        yield step(state["exchange"], line_id, "words", record) | {"command": shell[1].strip(), "output": shell[2]}


def _bare_message(payload: Record, record: Record, line_id: str, state: State) -> Iterator[Entry]:
    text = text_of(payload.get("content"))
    if payload.get("role") == "user" and not text.startswith(("<environment_context>", "<user_instructions>")):
        state["legacy"] = True
        yield from _prompt(line_id, text, record, state)
    elif payload.get("role") == "assistant" and text and "exchange" in state:
        yield step(state["exchange"], line_id, "text", record, text)
