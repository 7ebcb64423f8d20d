"""Gemini CLI: ~/.gemini/tmp/<project>/chats/session-*.jsonl.

The file is a log of changes: a message is written again, under the same id, as its tool calls progress. Records that
remove messages are ignored, because an exchange's number must keep its meaning.
"""

import re
from collections.abc import Iterator
from zlib import crc32

from hcom_cli.transcripts.entries import (
    Entry,
    Record,
    State,
    describe_call,
    edit,
    mapping,
    mappings,
    step,
    string,
    text_of,
)

REMEMBERED_MESSAGES = 20
INTERRUPTED = "[The previous response was interrupted before it completed.]"
# Gemini escapes angle brackets in what a hook injects.
HOOK_CONTEXT = r"<hook_context>([^<]*)</hook_context>"


def recognises(record: Record) -> bool:
    return "sessionId" in record and "projectHash" in record


def ends_turn(record: Record) -> bool:
    return record.get("type") == "info" and record.get("content") == "Request cancelled."


def read(record: Record, line_id: str, state: State) -> Iterator[Entry]:
    message_id = string(record.get("id")) or line_id
    match record.get("type"):
        case "user":
            yield from _user(record, message_id, state)
        case "gemini":
            yield from _model(record, message_id, _exchange_of(message_id, state))
        case "error" if "exchange" in state and (text := text_of(record.get("content"))):
            yield step(state["exchange"], message_id, "error", record, text)


def _exchange_of(message_id: str, state: State) -> str:
    """The exchange in which this message first appeared: a cancelled call is rewritten after the next prompt."""
    recent: dict[str, str] = state.get("recent", {})
    if message_id not in recent:
        kept = list(recent.items())[-REMEMBERED_MESSAGES:]
        recent = state["recent"] = dict([*kept, (message_id, state.setdefault("exchange", message_id))])
    return recent[message_id]


def _user(record: Record, message_id: str, state: State) -> Iterator[Entry]:
    whole = text_of(record.get("content"))
    is_result = any("functionResponse" in part for part in mappings(record.get("content")))
    sent = re.sub(HOOK_CONTEXT, "", whole).strip()
    if not sent or is_result or sent.startswith("<session_context>"):
        return
    typed = text_of(record.get("displayContent")).strip() or sent
    checksum = crc32(typed.encode("utf-8", "replace"))
    # When a hook continues a turn, its reason is sent while the earlier prompt stays on display.
    if checksum == state.get("prompt") and not sent.startswith(typed) and not typed.startswith("/"):
        yield step(state["exchange"], message_id, "context", record, sent)
    else:
        state.update(exchange=message_id, prompt=checksum)
        yield step(message_id, "prompt", "prompt", record, typed)
    for number, injected in enumerate(re.findall(HOOK_CONTEXT, whole)):
        yield step(state["exchange"], f"{message_id}-context-{number}", "context", record, _unescaped(injected))


def _model(record: Record, message_id: str, exchange: str) -> Iterator[Entry]:
    content = record.get("content")
    text = string(content) or text_of([part for part in mappings(content) if not part.get("thought")])
    if text and text != INTERRUPTED:
        yield step(exchange, message_id, "text", record, text)
    for number, call in enumerate(mappings(record.get("toolCalls"))):
        entry = step(exchange, f"{message_id}-{number}", "tool", call)
        describe_call(entry, call.get("name"), call.get("args"))
        output = _output(call)
        injected = re.search(rf"{HOOK_CONTEXT}\s*\Z", output)
        if "result" in call:
            _add_result(entry, call, output[: injected.start()].removesuffix("\n\n") if injected else output)
        yield entry
        if injected:
            yield step(exchange, f"{entry['key']}-context", "context", call, _unescaped(injected[1]))


def _output(call: Record) -> str:
    responses = (
        mapping(mapping(part.get("functionResponse")).get("response")) for part in mappings(call.get("result"))
    )
    return "\n".join(string(response.get("output")) or string(response.get("error")) for response in responses)


def _add_result(entry: Entry, call: Record, output: str) -> None:
    entry["output"] = output.removeprefix("<untrusted_context>\n").removesuffix("\n</untrusted_context>")
    # A command that fails has the status "success". Its code is in the closing lines, after anything that it printed.
    code = re.search(
        r"^Exit Code: (-?[0-9]{1,9})(\n(Signal|Background PIDs|Process Group).*)*\Z", entry["output"], re.M
    )
    if code and "command" in entry:
        entry["exit_code"] = int(code[1])
    entry["is_error"] = call.get("status") in ("error", "cancelled") or bool(entry.get("exit_code"))
    shown = mapping(call.get("resultDisplay"))
    file, diff = string(shown.get("filePath")), string(shown.get("fileDiff"))
    if file and call.get("status") == "success":
        entry["edits"] = [edit(file, "".join(diff.partition("\n@@")[1:]).removeprefix("\n"))]


def _unescaped(text: str) -> str:
    return text.replace("&lt;", "<").replace("&gt;", ">")
