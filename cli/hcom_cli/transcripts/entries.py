"""The steps that readers produce, and safe ways to take values out of records of any shape."""

import json
import re
from datetime import datetime
from hashlib import sha256
from typing import Any, Literal, Required, TypedDict, cast

MAX_FIELD = 200_000
MAX_ID = 128
UNSTORABLE = re.compile("[\0\ud800-\udfff]")

Record = dict[str, Any]
# Cursors hold shallow copies, so a reader replaces a value and never changes one in place.
State = dict[str, Any]
Kind = Literal["prompt", "text", "tool", "context", "error"]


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


def step(exchange: str, key: str, kind: Kind, record: Record, text: str = "") -> Entry:
    entry = Entry(exchange=exchange, key=key, kind=kind)
    if moment := moment_of(record):
        entry["timestamp"] = moment.isoformat()
    if text:
        entry["text"] = text
    return entry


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
        mark = f"\n[clipped: {len(text):,} characters in all]"
        text = text[: MAX_FIELD - len(mark)] + mark
    return UNSTORABLE.sub("\ufffd", text)


def _short_id(value: str) -> str:
    if len(value) <= MAX_ID and value.isprintable() and " " not in value:
        return value
    return sha256(value.encode("utf-8", "surrogatepass")).hexdigest()
