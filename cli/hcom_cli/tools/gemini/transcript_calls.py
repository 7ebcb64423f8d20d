"""Gemini CLI's tool calls, with the plans, todos, questions and edits in them."""

import re
from collections.abc import Iterator
from pathlib import Path

from hcom_cli.tools.gemini.escapes import unescaped
from hcom_cli.transcripts.entries import (
    Entry,
    Record,
    answer,
    beside,
    describe_call,
    edit,
    mapping,
    mappings,
    parse_object,
    questions,
    step,
    string,
    todo_list,
    todo_status,
)
from hcom_cli.transcripts.lines import Line, saved_text

# Gemini escapes angle brackets in what a hook injects.
HOOK_CONTEXT = r"<hook_context>([^<]*)</hook_context>"
# A command that fails has the status "success". Its code is in the closing lines, after anything that it printed.
_EXIT_CODE = re.compile(r"^Exit Code: (-?[0-9]{1,9})(\n(Signal|Background PIDs|Process Group).*)*\Z", re.M)
_SAVED_OUTPUT = re.compile(r"Output too large\. .*For full output see: (.+)")


def read_call(entry: Entry, call: Record, line: Line) -> Iterator[Entry]:
    describe_call(entry, call.get("name"), call.get("args"))
    output = _output(call)
    injected = re.search(rf"{HOOK_CONTEXT}\s*\Z", output)
    if "result" in call:
        _add_result(entry, call, output[: injected.start()].removesuffix("\n\n") if injected else output, line)
    yield entry
    yield from _outcome(entry, mapping(call.get("args")), line)
    if injected:
        yield step(entry["exchange"], f"{entry['key']}-context", "context", call, unescaped(injected[1]))


def _output(call: Record) -> str:
    responses = (
        mapping(mapping(part.get("functionResponse")).get("response")) for part in mappings(call.get("result"))
    )
    return "\n".join(string(response.get("output")) or string(response.get("error")) for response in responses)


def _saved(named: str, line: Line) -> str:
    """A file in the project's folder under ~/.gemini/tmp, beside `chats`."""
    return saved_text(Path(named), line.path.parent.parent) if line.path.parent.name == "chats" else ""


def _add_result(entry: Entry, call: Record, output: str, line: Line) -> None:
    output = _unwrapped(output)
    if (code := _EXIT_CODE.search(output)) and "command" in entry:
        entry["exit_code"] = int(code[1])
    stub = _SAVED_OUTPUT.match(output)
    entry["output"] = (stub and _unwrapped(_saved(stub[1], line))) or output
    entry["is_error"] = call.get("status") in ("error", "cancelled") or bool(entry.get("exit_code"))
    if call.get("status") == "cancelled":
        entry["status"] = "rejected"
    shown = mapping(call.get("resultDisplay"))
    file, diff = string(shown.get("filePath")), string(shown.get("fileDiff"))
    # Older versions show only the file's name.
    if (file := file or (diff and entry.get("file", ""))) and call.get("status") == "success":
        entry["edits"] = [edit(file, "".join(diff.partition("\n@@")[1:]).removeprefix("\n"))]


def _unwrapped(output: str) -> str:
    return output.replace("<untrusted_context>\n", "", 1).removesuffix("\n</untrusted_context>")


def _outcome(entry: Entry, arguments: Record, line: Line) -> Iterator[Entry]:
    output, has_passed = entry.get("output", ""), entry.get("is_error") is False
    match entry["tool"]:
        case "write_todos" if has_passed:
            yield todo_list(entry, mappings(arguments.get("todos")), "description")
        case "tracker_create_task" | "tracker_update_task" if task := re.match(r"(Cre|Upd)ated task (\w+)", output):
            status = "pending" if task[1] == "Cre" else todo_status(arguments.get("status"))
            yield beside(entry, "task", string(arguments.get("title")), status=status, about=task[2])
        case "ask_user":
            asked, given = mappings(arguments.get("questions")), mapping(parse_object(output).get("answers"))
            yield from questions(entry, asked)
            for number, question in enumerate(asked):
                yield from answer(entry, number, question.get("question"), string(given.get(str(number))))
        case "exit_plan_mode" if stored := re.search(r"plan is stored at: (.+)", output):
            status = "rejected" if output.startswith("Plan rejected") else "approved"
            plan = _saved(stored[1], line) or _written(stored[1], line)
            yield beside(entry, "plan", plan, status=status) if plan else beside(entry, "unread", "a plan's file")
            if feedback := re.match(r"Plan rejected\. User feedback: (.*)\n\nThe plan is stored", output, re.S):
                yield beside(entry, "words", feedback[1], about="refusing the plan")


def _written(path: str, line: Line) -> str:
    """What the session last wrote to a file that is gone, or is not in Gemini CLI's own folder."""
    calls = (call for record, _ in line.earlier() for call in mappings(record.get("toolCalls")))
    arguments = [mapping(call.get("args")) for call in calls if call.get("name") == "write_file"]
    same = [one for one in arguments if Path(string(one.get("file_path"))).name == Path(path).name]
    return string(same[-1].get("content")) if same else ""
