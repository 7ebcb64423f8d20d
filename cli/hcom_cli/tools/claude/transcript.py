"""Claude Code: ~/.claude/projects/<folder>/<session id>.jsonl, one record for each message block."""

import re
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
    mappings,
    sequence,
    step,
    string,
    text_of,
    whole_file_hunk,
)

INTERRUPTED = "[Request interrupted"
# Claude Code files these under the user's name, but nobody asked the model anything.
NOT_PROMPTS = ("<local-command-", "<bash-", "<system-reminder>", INTERRUPTED)


def recognises(record: Record) -> bool:
    is_message = record.get("type") in ("user", "assistant") and "message" in record
    return is_message or ("sessionId" in record and "type" in record)


def ends_turn(record: Record) -> bool:
    text = text_of(mapping(record.get("message")).get("content"))
    return record.get("type") == "user" and not record.get("isSidechain") and text.startswith(INTERRUPTED)


def read(record: Record, line_id: str, state: State) -> Iterator[Entry]:
    if record.get("isSidechain"):
        return
    record_id = string(record.get("uuid")) or line_id
    match record.get("type"):
        case "user":
            yield from _user(record, record_id, state)
        case "assistant":
            yield from _assistant(record, record_id, state)
        case "attachment":
            yield from _attachment(record, record_id, state)


def _user(record: Record, record_id: str, state: State) -> Iterator[Entry]:
    content = mapping(record.get("message")).get("content")
    results = [block for block in mappings(content) if block.get("type") == "tool_result"]
    text = text_of(content)
    if results:
        if "exchange" in state:
            yield from (_result(block, record, record_id, state) for block in results)
    elif text.startswith(("<command-name>", "<command-message>")):
        # A slash command is an exchange only if the model goes on to answer it: /review is one, /model is not.
        typed = f"{_tagged(text, 'command-name')} {_tagged(text, 'command-args')}".strip()
        state["command"] = step(record_id, "prompt", "prompt", record, typed)
    elif text.startswith("<local-command-stdout>"):
        state.pop("command", None)
    elif _is_prompt(record, content, text):
        yield _open_exchange(step(record_id, "prompt", "prompt", record, _unwrapped(text) or "[attachment]"), state)
    elif text.startswith("Stop hook feedback") and "exchange" in state:
        yield step(state["exchange"], record_id, "context", record, text)


def _is_prompt(record: Record, content: object, text: str) -> bool:
    if record.get("turnOrigin") or mapping(record.get("origin")).get("kind") == "peer":
        return True
    # Older versions have no turnOrigin.
    written_by_tool = record.get("isMeta") or record.get("isCompactSummary") or text.startswith(NOT_PROMPTS)
    return bool(content) and not written_by_tool


def _open_exchange(prompt: Entry, state: State) -> Entry:
    state.pop("command", None)
    state["exchange"] = prompt["exchange"]
    return prompt


def _assistant(record: Record, record_id: str, state: State) -> Iterator[Entry]:
    if "command" in state:
        yield _open_exchange(state["command"], state)
    exchange = state.setdefault("exchange", record_id)
    content = mapping(record.get("message")).get("content")
    if text := text_of(content):
        yield step(exchange, record_id, "error" if record.get("isApiErrorMessage") else "text", record, text)
    for block in mappings(content):
        if block.get("type") == "tool_use":
            call = step(exchange, string(block.get("id")) or f"{record_id}-tool", "tool", record)
            yield describe_call(call, block.get("name"), block.get("input"))


def _result(block: Record, record: Record, record_id: str, state: State) -> Entry:
    entry = step(state["exchange"], string(block.get("tool_use_id")) or record_id, "tool", record)
    entry["output"] = text_of(block.get("content"))
    entry["is_error"] = block.get("is_error") is True
    if entry["is_error"]:
        if code := re.match(r"Exit code ([0-9]{1,9})\b", entry["output"]):
            entry["exit_code"] = int(code[1])
    elif change := _edit(mapping(record.get("toolUseResult")), string(record.get("cwd"))):
        entry["edits"] = [change]
    return entry


def _edit(result: Record, folder: str) -> Edit | None:
    if file := string(result.get("notebook_path")):
        hunks = whole_file_hunk(string(result.get("new_source")), "+")
    elif not (file := string(result.get("filePath"))) or "structuredPatch" not in result:
        return None
    elif result.get("type") == "create":
        hunks = whole_file_hunk(string(result.get("content")), "+")
    else:
        hunks = "".join(map(_hunk, mappings(result["structuredPatch"])))
    return edit(str(PurePath(folder, file)), hunks)


def _hunk(hunk: Record) -> str:
    header = f"@@ -{hunk.get('oldStart')},{hunk.get('oldLines')} +{hunk.get('newStart')},{hunk.get('newLines')} @@\n"
    return header + "".join(f"{string(line)}\n" for line in sequence(hunk.get("lines")))


def _attachment(record: Record, record_id: str, state: State) -> Iterator[Entry]:
    attachment = mapping(record.get("attachment"))
    if attachment.get("type") not in ("hook_additional_context", "queued_command"):
        return
    text = _unwrapped(text_of(attachment.get("content") or attachment.get("prompt")))
    if text and attachment.get("commandMode") == "prompt":  # Typed while the model was working.
        yield _open_exchange(step(record_id, "prompt", "prompt", record, text), state)
    elif text and "exchange" in state:
        yield step(state["exchange"], record_id, "context", record, text)


def _unwrapped(text: str) -> str:
    """What a hook said to wake the session, without the notification around it."""
    return (text.startswith("<task-notification>") and _tagged(text, "system-reminder")) or text


def _tagged(text: str, tag: str) -> str:
    return text.partition(f"<{tag}>")[2].rpartition(f"</{tag}>")[0].strip()
