"""Reads a worker's journal, whatever its tool. `workers/journal.py` writes it from the protocol's updates."""

from collections.abc import Iterator
from pathlib import Path

from hcom_cli.tools.acp.calls import command_of, diffs_of, file_of, name_of, output_of
from hcom_cli.transcripts.entries import (
    Edit,
    Entry,
    Record,
    State,
    beside,
    describe_call,
    edit,
    mapping,
    mappings,
    step,
    string,
    todo_list,
    whole_file_hunk,
)
from hcom_cli.transcripts.lines import Line


def recognises(record: Record) -> bool:
    return record.get("acp") == "prompt"


def ends_turn(record: Record) -> bool:
    return record.get("acp") in ("error", "aborted")


def subagent_files(path: Path, state: State) -> list[Path]:
    return []


def read(record: Record, line: Line, state: State) -> Iterator[Entry]:
    kind, key, text = record.get("acp"), string(record.get("key")) or line.id, string(record.get("text"))
    if kind == "prompt":
        state["exchange"] = key
        yield step(key, "prompt", "prompt", record, text) | {"by_user": False}
    if not (exchange := string(record.get("exchange")) or state.get("exchange")):
        return
    match kind:
        case "text" | "context" | "error" | "aborted":
            yield step(exchange, key, kind, record, text)
        case "words":
            yield step(exchange, key, "words", record, text) | {"input": string(record.get("about"))}
        case "plan":
            yield todo_list(step(exchange, key, "todos", record), mappings(record.get("entries")), "content")
        case "call":
            yield from _read_call(step(exchange, key, "tool", record), mapping(record.get("call")))


def _read_call(entry: Entry, call: Record) -> Iterator[Entry]:
    arguments = {key: value for key, value in mapping(call.get("rawInput")).items() if key != "cwd"}
    describe_call(entry, name_of(call), arguments)
    if command := command_of(call):
        entry["command"] = command
    if file := file_of(call):
        entry["file"] = file
    if call.get("status") not in ("completed", "failed"):
        yield entry
        return
    entry["output"] = output_of(call)
    if (code := _exit_code(call)) is not None:
        entry["exit_code"] = code
    entry["is_error"] = call["status"] == "failed" or bool(code)
    if call.get("denied"):
        entry["status"] = "rejected"
    elif not entry["is_error"] and (edits := _edits(call, file, arguments)):
        entry["edits"] = edits
    yield entry
    # Some tools send no plan update for their list.
    if not entry["is_error"] and (todos := mappings(arguments.get("todos"))):
        yield todo_list(entry, todos, "content" if "content" in todos[0] else "description")
    if call.get("kind") == "switch_mode" and (plan := string(arguments.get("plan"))):
        yield beside(entry, "plan", plan, status="rejected" if entry["is_error"] else "approved")


def _exit_code(call: Record) -> int | None:
    result = mapping(call.get("rawOutput"))
    codes = (
        mapping(mapping(call.get("_meta")).get("terminal_exit")).get("exit_code"),
        result.get("exit_code"),
        result.get("exitCode"),
        mapping(result.get("metadata")).get("exit"),
    )
    return next((code for code in codes if type(code) is int and abs(code) < 2**31), None)


def _edits(call: Record, file: str, arguments: Record) -> list[Edit]:
    diffs = diffs_of(call)
    if not diffs and file and call.get("kind") in ("edit", "delete", "move"):
        diffs = [(file, None, string(arguments.get("content")))]
    return [edit(path, _hunks(old, new)) for path, old, new in diffs]


def _hunks(old: str | None, new: str) -> str:
    if not (old and new):
        return whole_file_hunk(old, "-") if old else whole_file_hunk(new, "+")
    from hcom_cli.bundles.linediff import diff_texts

    # An edit is often a part of a file, and so has no last newline for git to remark on.
    whole_lines = (text.encode(errors="replace").decode().removesuffix("\n") + "\n" for text in (old, new))
    return diff_texts({"": (next(whole_lines), next(whole_lines))})[""]
