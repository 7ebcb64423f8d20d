"""The completed items in which Codex records its work."""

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
    string,
    text_of,
    whole_file_hunk,
)


def read_work(call: Entry, item: Record, state: State) -> Iterator[Entry]:
    call["is_error"] = item.get("status") in ("failed", "declined")
    if item.get("status") == "declined":
        call["status"] = "rejected"
    match item.get("type"):
        case "Reasoning" | "ContextCompaction" | "FunctionCallOutput" | "Plan":
            pass
        case "CommandExecution":
            yield _command(call, item)
        case "FileChange":
            yield _file_change(call, item, string(state.get("folder")))
        case "McpToolCall":
            yield _mcp_call(call, item)
        case "WebSearch":
            yield describe_call(call, "web_search", {"query": item.get("query")})
        case "CollabAgentToolCall" | "SubAgentActivity":
            note_subagents([item.get("agent_thread_id"), *sequence(item.get("receiver_thread_ids"))], state)
            yield describe_call(call, item.get("tool") or "subagent", _arguments(item))
        case kind:
            # An extension, such as the newer web search, names its own kind.
            yield describe_call(call, string(item.get("tool")) or string(item.get("kind")) or kind, _arguments(item))


def note_subagents(threads: list[object], state: State) -> None:
    state["subagents"] = list(dict.fromkeys([*state.get("subagents", ()), *filter(None, map(string, threads))]))


def command_text(command: object) -> str:
    words = [string(word) for word in sequence(command)]
    in_shell = len(words) == 3 and words[1] in ("-lc", "-c")
    return string(command) or (words[2] if in_shell else shlex.join(words))


def add_exit_code(entry: Entry, code: object) -> None:
    if type(code) is int and abs(code) < 2**31:
        entry["exit_code"] = code
    entry["is_error"] = entry.get("is_error", False) or bool(code)


def _arguments(item: Record) -> Record:
    # A `result` can be a whole image.
    return {
        key: value for key, value in item.items() if value and key not in ("type", "id", "tool", "status", "result")
    }


def _command(entry: Entry, item: Record) -> Entry:
    describe_call(entry, "exec_command", {"command": command_text(item.get("command"))})
    entry["output"] = string(item.get("aggregated_output"))
    add_exit_code(entry, item.get("exit_code"))
    return entry


def _file_change(entry: Entry, item: Record, folder: str) -> Entry:
    changes = mapping(item.get("changes"))
    describe_call(entry, "apply_patch", {"file_path": next(iter(changes))} if changes else {})
    entry["output"] = string(item.get("stdout")) + string(item.get("stderr"))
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
    return entry
