"""Codex CLI: ~/.codex/sessions/<date>/rollout-*.jsonl.

Steps come from the completed items, which look the same whether the model calls tools directly or from JavaScript.
"""

import shlex
from collections.abc import Iterator
from pathlib import PurePath

from hcom_cli.transcripts.entries import (
    Edit,
    Entry,
    Record,
    State,
    describe_call,
    edit,
    mapping,
    sequence,
    step,
    string,
    text_of,
    whole_file_hunk,
)


def recognises(record: Record) -> bool:
    return record.get("type") in ("session_meta", "event_msg", "response_item") and "payload" in record


def ends_turn(record: Record) -> bool:
    return mapping(record.get("payload")).get("type") in ("task_complete", "turn_aborted")


def read(record: Record, line_id: str, state: State) -> Iterator[Entry]:
    payload = mapping(record.get("payload"))
    match record.get("type"), payload.get("type"):
        case "session_meta" | "turn_context", _:
            state["folder"] = string(payload.get("cwd"))
        case "event_msg", "item_completed":
            item = mapping(payload.get("item"))
            turn = string(payload.get("turn_id")) or line_id
            yield from _item(item, turn, string(item.get("id")) or line_id, record, state)
        case "event_msg", "task_complete" if error := payload.get("error"):
            exchange = _exchange(string(payload.get("turn_id")) or line_id, state)
            yield step(exchange, "error", "error", record, string(mapping(error).get("message")) or str(error))
        case "response_item", "message":
            yield from _injected(payload, line_id, record, state)


def _exchange(turn: str, state: State) -> str:
    """A turn's latest exchange. A command can finish, and be recorded, after its turn was interrupted."""
    return string(state["exchange"]) if state.get("turn") == turn else turn


def _item(item: Record, turn: str, key: str, record: Record, state: State) -> Iterator[Entry]:
    exchange = _exchange(turn, state)
    call = step(exchange, key, "tool", record)
    match item.get("type"):
        case "UserMessage":
            # A second prompt in one turn was typed while the model was working.
            state.update(exchange=key if state.get("turn") == turn else turn, turn=turn)
            yield step(state["exchange"], "prompt", "prompt", record, text_of(item.get("content")) or "[attachment]")
        case "AgentMessage" if text := text_of(item.get("content")):
            yield step(exchange, key, "text", record, text)
        case "HookPrompt" if text := text_of(item.get("fragments")):
            yield step(exchange, key, "context", record, text)
        case "CommandExecution":
            yield _command(call, item)
        case "FileChange":
            yield _file_change(call, item, string(state.get("folder")))
        case "McpToolCall":
            yield _mcp_call(call, item)
        case "WebSearch":
            yield describe_call(call, "web_search", {"query": item.get("query")})


def _failed(item: Record) -> bool:
    return item.get("status") in ("failed", "declined")


def _command(entry: Entry, item: Record) -> Entry:
    words = [string(word) for word in sequence(item.get("command"))]
    in_shell = len(words) == 3 and words[1] in ("-lc", "-c")
    describe_call(entry, "exec_command", {"command": words[2] if in_shell else shlex.join(words)})
    entry["output"] = string(item.get("aggregated_output"))
    code = item.get("exit_code")
    if type(code) is int and abs(code) < 2**31:
        entry["exit_code"] = code
    entry["is_error"] = _failed(item) or bool(code)
    return entry


def _file_change(entry: Entry, item: Record, folder: str) -> Entry:
    changes = mapping(item.get("changes"))
    describe_call(entry, "apply_patch", {"file_path": next(iter(changes))} if changes else {})
    entry["output"] = string(item.get("stdout")) + string(item.get("stderr"))
    entry["is_error"] = _failed(item)
    if not entry["is_error"]:
        entry["edits"] = [_edit(folder, file, mapping(change)) for file, change in changes.items()]
    return entry


def _edit(folder: str, file: str, change: Record) -> Edit:
    content, deleted = string(change.get("content")), change.get("type") == "delete"
    hunks = string(change.get("unified_diff")) or whole_file_hunk(content, "-" if deleted else "+")
    return edit(str(PurePath(folder, string(change.get("move_path")) or file)), hunks)


def _mcp_call(entry: Entry, item: Record) -> Entry:
    describe_call(entry, f"mcp__{string(item.get('server'))}__{string(item.get('tool'))}", item.get("arguments"))
    error = string(mapping(item.get("error")).get("message"))
    entry["output"] = error or text_of(mapping(item.get("result")).get("content"))
    entry["is_error"] = _failed(item)
    return entry


def _injected(payload: Record, line_id: str, record: Record, state: State) -> Iterator[Entry]:
    about = mapping(payload.get("internal_chat_message_metadata_passthrough"))
    turn, text = string(about.get("turn_id")), text_of(payload.get("content"))
    if turn and text and "hooks.additional_context" in sequence(about.get("content_item_kinds")):
        yield step(_exchange(turn, state), string(payload.get("id")) or line_id, "context", record, text)
