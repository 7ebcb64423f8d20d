"""The steps that readers produce, and safe ways to take values out of records of any shape."""

import json
import re
from collections.abc import Iterable
from datetime import datetime
from hashlib import sha256
from typing import Any, Literal, Required, TypedDict, cast

MAX_FIELD = 200_000
MAX_ID = 128
UNSTORABLE = re.compile("[\0\ud800-\udfff]")

Record = dict[str, Any]
# Cursors hold shallow copies, so a reader replaces a value and never changes one in place.
State = dict[str, Any]
# The server's StepKind says what each holds. `prompt` and `undo` are about the exchange itself.
Kind = Literal[
    "prompt", "undo", "text", "tool", "context", "error", "aborted", "unread",
    "words", "plan", "todos", "task", "summary", "question",
]  # fmt: skip
_TODO_STATUSES = ("pending", "in_progress", "blocked", "completed", "cancelled")
# What the tools call some of them.
_STATUS_SYNONYMS = {"open": "pending", "closed": "completed", "deleted": "cancelled"}


class Edit(TypedDict):
    file: str
    diff: str


class Entry(TypedDict, total=False):
    """One step of an exchange. A later entry with the same exchange and key overwrites the fields that it has."""

    exchange: Required[str]
    key: Required[str]
    kind: Required[Kind]
    timestamp: str
    text: str
    by_user: bool
    undone: bool
    status: str
    tool: str
    file: str
    command: str
    input: str
    output: str
    is_error: bool
    exit_code: int
    edits: list[Edit]


def mapping(value: object) -> Record:
    return value if isinstance(value, dict) else {}


def sequence(value: object) -> list[object]:
    return value if isinstance(value, list) else []


def mappings(value: object) -> list[Record]:
    return [item for item in sequence(value) if isinstance(item, dict)]


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def text_of(content: object) -> str:
    """The text of a message's content, which is a string or a list of strings and parts."""
    if isinstance(content, str):
        return content
    texts = (string(part) or string(mapping(part).get("text")) for part in sequence(content))
    return "\n".join(filter(None, texts))


def moment_of(record: Record) -> datetime | None:
    try:
        moment = datetime.fromisoformat(string(record.get("timestamp")))
    except ValueError:
        return None
    # The first and last years overflow when they are moved to UTC.
    return moment if moment.tzinfo and 1 < moment.year < 9999 else None


def seconds_of(record: Record) -> float:
    """The record's time since the epoch, or 0."""
    moment = moment_of(record)
    return moment.timestamp() if moment else 0


def typed_text(text: str, images: int) -> str:
    return "\n".join(filter(None, [text, *["[image]"] * images]))


def step(exchange: str, key: str, kind: Kind, record: Record, text: str = "") -> Entry:
    entry = Entry(exchange=exchange, key=key, kind=kind)
    if moment := moment_of(record):
        entry["timestamp"] = moment.isoformat()
    if text:
        entry["text"] = text
    return entry


def undo(exchange: str, undone: bool = True) -> Entry:
    return Entry(exchange=exchange, key="undo", kind="undo", undone=undone)


def beside(call: Entry, kind: Kind, text: str = "", *, number: int = 0, status: str = "", about: str = "") -> Entry:
    """A step that comes of a call: its plan, its question, the user's answer."""
    entry = Entry(exchange=call["exchange"], key=f"{call['key']}-{kind}-{number}", kind=kind)
    fields = {"timestamp": call.get("timestamp"), "text": text, "status": status, "input": about}
    return cast(Entry, entry | {name: value for name, value in fields.items() if value})


def todo_status(value: object) -> str:
    status = _STATUS_SYNONYMS.get(string(value), string(value))
    return status if status in _TODO_STATUSES else ""


def todo_list(call: Entry, todos: Iterable[Record], text_key: str) -> Entry:
    lines = (
        f"[{todo_status(todo.get('status')) or 'pending'}] {text}"
        for todo in todos
        if (text := " ".join(string(todo.get(text_key)).split()))
    )
    return beside(call, "todos") | {"text": "\n".join(lines)}


def questions(call: Entry, asked: list[Record]) -> list[Entry]:
    entries = []
    for number, question in enumerate(asked):
        labels = " / ".join(string(option.get("label")) for option in mappings(question.get("options")))
        text = string(question.get("question")) + (f" ({labels})" if labels else "")
        entries.append(beside(call, "question", text, number=number))
    return entries


def answer(call: Entry, number: int, question: object, text: str) -> list[Entry]:
    """The user's answer to one of the call's `questions`."""
    closed = beside(call, "question", number=number, status="answered")
    return [closed, beside(call, "words", text, number=number, about=f"asked: {string(question)}")] if text else []


def parse_object(text: object) -> Record:
    """Arguments or a result that a record holds as JSON text."""
    try:
        return mapping(json.loads(string(text)))
    except ValueError:
        return {}


def describe_call(entry: Entry, name: object, arguments: object) -> Entry:
    """Add a tool's name and arguments to its step, with the file and the command set apart."""
    others = dict(mapping(arguments))
    entry["tool"] = string(name) or "unknown"
    for key in ("file_path", "notebook_path"):
        if string(others.get(key)):
            entry["file"] = others.pop(key)
    if string(others.get("command")):
        entry["command"] = others.pop("command")
    if others:
        entry["input"] = json.dumps(others, ensure_ascii=False)
    return entry


def edit(file: str, hunks: str) -> Edit:
    return {"file": file, "diff": f"--- {file}\n+++ {file}\n{hunks}"}


def whole_file_hunk(content: str, sign: Literal["+", "-"]) -> str:
    lines = content.removesuffix("\n").split("\n") if content else []
    header = f"@@ -0,0 +1,{len(lines)} @@\n" if sign == "+" else f"@@ -1,{len(lines)} +0,0 @@\n"
    return header + "".join(f"{sign}{line}\n" for line in lines)


def storable(entry: Entry) -> Entry:
    """The entry as every database can hold it."""
    fields = {name: _clean(value) if isinstance(value, str) else value for name, value in entry.items()}
    fields.update(exchange=_short_id(entry["exchange"]), key=_short_id(entry["key"]))
    if "edits" in entry:
        fields["edits"] = [{"file": _clean(each["file"]), "diff": _clean(each["diff"])} for each in entry["edits"]]
    return cast(Entry, fields)


def _clean(text: str) -> str:
    if len(text) > MAX_FIELD:
        mark = f"...\n[clipped: {len(text):,} characters in all]"
        text = text[: MAX_FIELD - len(mark)] + mark
    return UNSTORABLE.sub("\ufffd", text)


def _short_id(value: str) -> str:
    if len(value) <= MAX_ID and value.isprintable() and " " not in value:
        return value
    return sha256(value.encode("utf-8", "surrogatepass")).hexdigest()
