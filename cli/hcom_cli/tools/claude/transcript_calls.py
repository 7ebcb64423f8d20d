"""Claude Code's tool calls and their results, with the plans, todos, questions and edits in them."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath, PureWindowsPath

from hcom_cli.tools.claude.transcript_prompts import content_of, typed
from hcom_cli.transcripts.entries import (
    Edit,
    Entry,
    Record,
    State,
    answer,
    beside,
    describe_call,
    edit,
    mapping,
    mappings,
    questions,
    sequence,
    step,
    string,
    text_of,
    todo_list,
    todo_status,
    whole_file_hunk,
)
from hcom_cli.transcripts.lines import Line, saved_text

_EDITORS = ("Edit", "MultiEdit", "Write", "NotebookEdit")
_REFUSAL = re.compile(r"The user doesn't want to (?:.*?(?:the user said|reason for the rejection):(.*))?", re.S)


def calls(record: Record, record_id: str, line: Line, state: State) -> Iterator[Entry]:
    for block in _blocks(record, "tool_use"):
        call = step(state["exchange"], string(block.get("id")) or f"{record_id}-tool", "tool", record)
        line.open_call(call["key"], state)
        arguments = dict(mapping(block.get("input")))
        plan = string(arguments.pop("plan", "")) if block.get("name") == "ExitPlanMode" else ""
        yield describe_call(call, block.get("name"), arguments)
        if plan:
            yield beside(call, "plan", plan, status="proposed")
        elif block.get("name") == "AskUserQuestion":
            yield from questions(call, mappings(arguments.get("questions")))


def results(record: Record, record_id: str, line: Line, state: State) -> Iterator[Entry]:
    details = mapping(record.get("toolUseResult"))
    for block in _blocks(record, "tool_result"):
        entry = step(state["exchange"], string(block.get("tool_use_id")) or record_id, "tool", record)
        entry["exchange"], name, arguments = _recall(entry["key"], line, state)
        entry["output"] = _whole_output(text_of(block.get("content")), details, line)
        entry["is_error"] = block.get("is_error") is True
        if entry["is_error"]:
            yield from _failure(entry, name)
            continue
        if change := _edit(details, arguments if name in _EDITORS else {}, string(record.get("cwd"))):
            entry["edits"] = [change]
        yield entry
        yield from _outcome(entry, name, arguments, details)


def subagent_edits(record: Record, line: Line, state: State) -> Iterator[Entry]:
    """From a subagent's record, in its own file or, with older versions, in its parent's."""
    if "exchange" not in state:
        return
    inner = _unwrapped(record)
    for block in _blocks(inner, "tool_use"):
        if block.get("name") in _EDITORS:
            line.open_call(string(block.get("id")), state)
    for block in _blocks(inner, "tool_result"):
        key = string(block.get("tool_use_id"))
        exchange, name, arguments = _recall(key, line, state)
        change = _edit(mapping(inner.get("toolUseResult")), arguments, string(record.get("cwd")))
        if key and name and change and not block.get("is_error"):
            fields = Entry(exchange=exchange, key=key, kind="tool", file=change["file"], edits=[change])
            yield step(exchange, key, "tool", record) | fields | {"tool": f"{name} (subagent)"}


def _unwrapped(record: Record) -> Record:
    return mapping(mapping(record.get("data")).get("message")) if record.get("type") == "progress" else record


def _blocks(record: Record, kind: str) -> list[Record]:
    return [block for block in mappings(content_of(record)) if block.get("type") == kind]


def _recall(key: str, line: Line, state: State) -> tuple[str, str, Record]:
    """The exchange, name and arguments of the call that a result is for."""
    exchange, records = line.close_call(key, state)
    blocks = (block for record in records for block in _blocks(_unwrapped(record), "tool_use"))
    call = next((block for block in blocks if block.get("id") == key), {})
    return exchange, string(call.get("name")), mapping(call.get("input"))


def _whole_output(output: str, details: Record, line: Line) -> str:
    """A large output is a stub that names a file in the session's folder."""
    if not output.startswith("<persisted-output>"):
        return output
    folder = line.path.with_suffix("")
    named = re.search(r"saved to: (.+)", output)
    saved = saved_text(Path(folder, "tool-results", PureWindowsPath(named[1].strip()).name), folder) if named else ""
    return saved or "\n".join(filter(None, (string(details.get(key)) for key in ("stdout", "stderr")))) or output


def _failure(entry: Entry, name: str) -> Iterator[Entry]:
    if code := re.match(r"Exit code ([0-9]{1,9})\b", entry["output"]):
        entry["exit_code"] = int(code[1])
    if refusal := _REFUSAL.match(entry["output"]):
        entry["status"] = "rejected"
    yield entry
    if name == "ExitPlanMode":
        yield beside(entry, "plan", status="rejected")
    if refusal and (words := typed(refusal[1])):
        yield beside(
            entry, "words", words, about=f"refusing {'the plan' if name == 'ExitPlanMode' else name or 'a call'}"
        )


def _outcome(entry: Entry, name: str, arguments: Record, details: Record) -> Iterator[Entry]:
    match name:
        case "ExitPlanMode":
            # The user may have edited it.
            yield beside(entry, "plan", string(details.get("plan")), status="approved")
        case "AskUserQuestion":
            yield from _answers(entry, mappings(arguments.get("questions")), details)
        case "TodoWrite":
            yield todo_list(entry, mappings(arguments.get("todos")), "content")
        case "TaskCreate" if number := re.search(r"#(\w+)", entry["output"]):
            yield beside(entry, "task", string(arguments.get("subject")), status="pending", about=number[1])
        case "TaskUpdate" if details.get("success") is not False:
            status, number = todo_status(arguments.get("status")), arguments.get("taskId")
            if (subject := string(arguments.get("subject"))) or status:
                yield beside(entry, "task", subject, status=status, about=str(number))


def _answers(entry: Entry, asked: list[Record], details: Record) -> Iterator[Entry]:
    given = mapping(details.get("answers")) or dict(
        re.findall(r'"([^"]*)"="(.*?)"(?=, "|\.| |\Z)', entry["output"], re.S)
    )
    for number, question in enumerate(dict.fromkeys([*(string(one.get("question")) for one in asked), *given])):
        notes = string(mapping(mapping(details.get("annotations")).get(question)).get("notes"))
        yield from answer(entry, number, question, "\n".join(filter(None, [text_of(given.get(question)), notes])))


def _edit(result: Record, arguments: Record, folder: str) -> Edit | None:
    """A subagent's result has no details, so its edit is known only from the call's arguments."""
    if file := string(result.get("notebook_path")):
        hunks = whole_file_hunk(string(result.get("new_source")), "+")
    elif (file := string(result.get("filePath"))) and result.get("type") == "create":
        hunks = whole_file_hunk(string(result.get("content")), "+")
    elif file and "structuredPatch" in result:
        hunks = "".join(map(_hunk, mappings(result["structuredPatch"])))
    elif file := string(arguments.get("file_path")) or string(arguments.get("notebook_path")):
        hunks = "".join(map(_requested_hunk, mappings(arguments.get("edits")) or [arguments]))
    else:
        return None
    return edit(file if PureWindowsPath(file).drive else str(PurePosixPath(folder, file)), hunks)


def _hunk(hunk: Record) -> str:
    header = f"@@ -{hunk.get('oldStart')},{hunk.get('oldLines')} +{hunk.get('newStart')},{hunk.get('newLines')} @@\n"
    return header + "".join(f"{string(line)}\n" for line in sequence(hunk.get("lines")))


def _requested_hunk(change: Record) -> str:
    if "old_string" not in change:
        return whole_file_hunk(string(change.get("content")) or string(change.get("new_source")), "+")
    sides = (("-", "old_string"), ("+", "new_string"))
    return "@@\n" + "".join(f"{sign}{line}\n" for sign, key in sides for line in string(change.get(key)).splitlines())
