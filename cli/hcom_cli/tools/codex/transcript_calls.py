"""Codex's calls as the model made them: all the work of an older thread, and every thread's todos and questions."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from hcom_cli.tools.codex.transcript_items import add_exit_code, command_text, note_subagents
from hcom_cli.transcripts.entries import (
    Edit,
    Entry,
    Record,
    State,
    answer,
    describe_call,
    edit,
    mapping,
    mappings,
    parse_object,
    questions,
    step,
    string,
    text_of,
    todo_list,
)
from hcom_cli.transcripts.lines import Line

_PATCHED_FILE = re.compile(
    r"^\*\*\* (?:Add|Update|Delete) File: (.+)\n(?:\*\*\* Move to: (.+)\n)?((?:(?!\*\*\* ).*\n)*)", re.M
)
_EXIT_CODE = re.compile(r"^(?:Exit code:|Process exited with code) (-?[0-9]{1,9})$", re.M)
_JS_FIELD = re.compile(r"""\b(step|status)["']?\s*:\s*(["'`])((?:\\.|(?!\2)[^\\])*)\2""")


def read_call(payload: Record, record: Record, line: Line, state: State) -> Iterator[Entry]:
    if not string(payload.get("type")).endswith("_call"):
        return
    call = step(state["exchange"], string(payload.get("call_id")) or line.id, "tool", record)
    name, arguments = _name_and_arguments(payload)
    if state.get("legacy") or name == "request_user_input":
        line.open_call(call["key"], state)
    if state.get("legacy"):
        yield describe_call(call, name, arguments)
    if name == "update_plan":
        yield todo_list(call, mappings(arguments.get("plan")), "step")
    elif name == "request_user_input":
        yield from questions(call, mappings(arguments.get("questions")))
    elif name == "exec" and (todos := _todos_in_script(string(arguments.get("input")))):
        yield todo_list(call, todos, "step")


def read_output(payload: Record, record: Record, line: Line, state: State) -> Iterator[Entry]:
    key = string(payload.get("call_id"))
    exchange, records = line.close_call(key, state)
    if not records:
        return
    payloads = (mapping(one.get("payload", one)) for one in records)
    name, arguments = _name_and_arguments(next((one for one in payloads if one.get("call_id") == key), {}))
    entry = step(exchange, key, "tool", record)
    text = text_of(payload.get("output")) or string(mapping(payload.get("output")).get("content"))
    result = parse_object(text)
    if state.get("legacy"):
        yield _with_result(entry, text, result, arguments, string(state.get("folder")))
    if name == "spawn_agent":
        note_subagents([result.get("agent_id")], state)
    elif name == "request_user_input":
        for number, question in enumerate(mappings(arguments.get("questions"))):
            given = mapping(mapping(result.get("answers")).get(string(question.get("id"))))
            yield from answer(entry, number, question.get("question"), text_of(given.get("answers")))


def _name_and_arguments(payload: Record) -> tuple[str, Record]:
    name = string(payload.get("name")) or string(payload.get("type")).removesuffix("_call")
    arguments = parse_object(payload.get("arguments")) or dict(mapping(payload.get("action")))
    if "input" in payload:
        arguments["input"] = payload["input"]
    if command := command_text(arguments.pop("cmd", None) or arguments.get("command")):
        arguments["command"] = command
    return name, arguments


def _with_result(entry: Entry, text: str, result: Record, arguments: Record, folder: str) -> Entry:
    """A result is JSON, or else text under a few lines of facts."""
    facts, parted, output = text.partition("\nOutput:\n")
    code = _EXIT_CODE.search(facts) if parted else None
    entry["output"] = string(result["output"]) if "output" in result else output if code else text
    add_exit_code(entry, int(code[1]) if code else mapping(result.get("metadata")).get("exit_code"))
    patch = string(arguments.get("input")) or string(arguments.get("command"))
    if "*** Begin Patch" in patch and (
        edits := _patched(patch, str(PurePath(folder, string(arguments.get("workdir")))))
    ):
        entry["is_error"] = "Success." not in entry["output"]
        entry["edits"] = [] if entry["is_error"] else edits
    return entry


def _patched(patch: str, folder: str) -> list[Edit]:
    return [edit(str(PurePath(folder, moved or file)), hunks) for file, moved, hunks in _PATCHED_FILE.findall(patch)]


def _todos_in_script(script: str) -> list[Record]:
    """In code mode the list is recorded only as the JavaScript that sets it."""
    _, is_set, arguments = script.rpartition("tools.update_plan(")
    todos: list[Record] = []
    for name, _, value in _JS_FIELD.findall(arguments) if is_set else ():
        if not todos or name in todos[-1]:
            todos.append({})
        todos[-1][name] = re.sub(r"""\\(["'`\\])""", r"\1", value)
    return todos
