"""Gemini CLI: ~/.gemini/tmp/<project>/chats/session-*.jsonl.

The file is a log of changes: a message is written again, under the same id, as its tool calls progress. Records that
remove messages are ignored, because an exchange's number must keep its meaning. Older versions kept a chat as one JSON
object, which is read again whenever it changes.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from zlib import crc32

from hcom_cli.tools.gemini.adapter import NOT_TYPED
from hcom_cli.tools.gemini.escapes import unescaped
from hcom_cli.tools.gemini.transcript_calls import HOOK_CONTEXT, read_call
from hcom_cli.transcripts.entries import (
    Entry,
    Record,
    State,
    mapping,
    mappings,
    step,
    string,
    text_of,
    typed_text,
    undo,
)
from hcom_cli.transcripts.lines import Line

REMEMBERED_MESSAGES = 20
API_ERROR = "[API Error: "
# What Gemini CLI puts in the model's mouth.
FILLERS = (
    "[The previous response was interrupted before it completed.]",
    "Got it. Thanks for the additional context!",
)
STEERING = re.compile(r"User (?:steering update|hints):\n<user_input>\n(.*)\n</user_input>", re.S)
SHELL = re.compile(r"I ran the following shell command:\n```sh\n(.*?)\n```\n\n[^\n]*\n```\n(.*)\n```", re.S)
SUMMARY = re.compile(r"(?:<scratchpad>.*?</scratchpad>\s*)?(?:```xml\s*)?<state_snapshot>(.*)</state_snapshot>", re.S)
# The text of each file that a prompt names with @ follows this.
REFERENCED_FILES = "--- Content from referenced files ---"


def recognises(record: Record) -> bool:
    return "sessionId" in record and "projectHash" in record


def ends_turn(record: Record) -> bool:
    return bool(api_error(record)) or (record.get("type") == "info" and record.get("content") == "Request cancelled.")


def api_error(record: Record) -> str:
    content = string(record.get("content")) if record.get("type") == "error" else ""
    return content.removeprefix(API_ERROR) if content.startswith(API_ERROR) else ""


def subagent_files(path: Path, state: State) -> list[Path]:
    """Subagents write in a folder named by the session's id. The session file's name ends with that id's start."""
    folders = (folder for folder in path.parent.iterdir() if len(folder.name) > 8)
    return sorted(file for one in folders if path.stem.endswith(f"-{one.name[:8]}") for file in one.glob("*.jsonl"))


def read(record: Record, line: Line, state: State) -> Iterator[Entry]:
    if "$rewindTo" in record:
        yield from map(undo, _rewound(record["$rewindTo"], line))
    for message in mappings(mapping(record.get("$set")).get("messages")):
        # These restate the history, of which only a summary is new.
        if SUMMARY.match(text_of(message.get("content")).strip()):
            yield from _message(message, line.id, line, state)
    for number, message in enumerate(mappings(record.get("messages"))):
        yield from _message(message, f"message-{number}", line, state)
    yield from _message(record, line.id, line, state)


def _rewound(message_id: object, line: Line) -> list[str]:
    """The exchanges from that message on. None if it is only a turn that failed: Gemini CLI drops that by itself."""
    state: State = {}
    exchanges: list[str] = []
    has_begun = is_answered = False
    for record, earlier in line.earlier():
        has_begun = has_begun or record.get("id") == message_id
        for entry in _message(record, earlier.id, earlier, state):
            if has_begun and entry["kind"] == "prompt":
                exchanges.append(entry["exchange"])
            if entry["kind"] in ("prompt", "tool", "text"):
                is_answered = entry["kind"] == "text"
    return exchanges if is_answered or len(exchanges) > 1 else []


def _message(record: Record, fallback_id: str, line: Line, state: State) -> Iterator[Entry]:
    message_id = string(record.get("id")) or fallback_id
    match record.get("type"):
        case "user":
            yield from _user(record, message_id, state)
        case "gemini":
            yield from _model(record, message_id, _exchange_of(message_id, state), line)
        case "error" if "exchange" in state and (text := text_of(record.get("content"))):
            yield step(state["exchange"], message_id, "error", record, text)
        case "info" if "exchange" in state and ends_turn(record):
            yield step(state["exchange"], message_id, "aborted", record)


def _exchange_of(message_id: str, state: State) -> str:
    """The exchange in which this message first appeared: a cancelled call is rewritten after the next prompt."""
    recent: dict[str, str] = state.get("recent", {})
    if message_id not in recent:
        kept = list(recent.items())[-REMEMBERED_MESSAGES:]
        recent = state["recent"] = dict([*kept, (message_id, state.setdefault("exchange", message_id))])
    return recent[message_id]


def _user(record: Record, message_id: str, state: State) -> Iterator[Entry]:
    whole, parts = text_of(record.get("content")), mappings(record.get("content"))
    sent = re.sub(HOOK_CONTEXT, "", whole).strip()
    if (steering := STEERING.match(sent)) and not sent.startswith(NOT_TYPED):
        yield step(state.setdefault("exchange", message_id), message_id, "words", record, steering[1])
    elif shell := SHELL.match(sent):
        entry = step(state.setdefault("exchange", message_id), message_id, "words", record)
        yield entry | {"command": shell[1], "output": shell[2]}
    elif summary := SUMMARY.match(sent):
        yield step(state.setdefault("exchange", message_id), message_id, "summary", record, summary[1].strip())
    elif sent.startswith("<session_context>") or any("functionResponse" in part for part in parts):
        return
    elif sent or any("inlineData" in part for part in parts):
        yield _prompt(record, message_id, sent, state)
        for number, injected in enumerate(re.findall(HOOK_CONTEXT, whole)):
            yield step(state["exchange"], f"{message_id}-context-{number}", "context", record, unescaped(injected))


def _prompt(record: Record, message_id: str, sent: str, state: State) -> Entry:
    typed = text_of(record.get("displayContent")).strip() or sent.partition(REFERENCED_FILES)[0].strip()
    checksum = crc32(typed.encode("utf-8", "replace"))
    # When a hook continues a turn, its reason is sent while the earlier prompt stays on display.
    if checksum == state.get("prompt") and not sent.startswith(typed) and not typed.startswith("/"):
        return step(state["exchange"], message_id, "context", record, sent)
    state.update(exchange=message_id, prompt=checksum)
    images = sum("inlineData" in part for part in mappings(record.get("content")))
    entry = step(message_id, "prompt", "prompt", record, typed_text(typed, images))
    return entry | {"by_user": False} if sent.startswith(NOT_TYPED) else entry


def _model(record: Record, message_id: str, exchange: str, line: Line) -> Iterator[Entry]:
    content = record.get("content")
    text = string(content) or text_of([part for part in mappings(content) if not part.get("thought")])
    if text and text not in FILLERS:
        yield step(exchange, message_id, "text", record, text)
    for number, call in enumerate(mappings(record.get("toolCalls"))):
        yield from read_call(step(exchange, f"{message_id}-{number}", "tool", call), call, line)
