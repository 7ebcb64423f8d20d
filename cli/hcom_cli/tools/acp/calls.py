"""What a tool call of the Agent Client Protocol says, once its updates have been merged."""

import json
import shlex

from hcom_cli.transcripts.entries import Record, mapping, mappings, string, text_of

_SHELL_FLAGS = (["-c"], ["-lc"])


def merged(call: Record, update: Record) -> Record:
    """A field that an update leaves out stays. So do diffs, which some tools show only until the call has ended."""
    new = {key: value for key, value in update.items() if value is not None}
    if "content" in new and not _diff_parts(new):
        new["content"] = [*_diff_parts(call), *mappings(new["content"])]
    meta = mapping(call.get("_meta")) | mapping(update.get("_meta"))
    # A command's output may come in pieces.
    piece = string(mapping(meta.pop("terminal_output_delta", None) or meta.pop("terminal_output", None)).get("data"))
    return call | new | {"_meta": meta, "printed": string(call.get("printed")) + piece}


def name_of(call: Record) -> str:
    named = string(call.get("name")) or string(mapping(call.get("_meta")).get("toolName"))
    is_titled = call.get("kind") in (None, "other", "think") or _is_mcp(call)
    return named or string(call.get("title" if is_titled else "kind"))


def command_of(call: Record) -> str:
    if call.get("kind") != "execute" or _is_mcp(call):
        return ""
    if "rawInput" not in call:
        return string(call.get("title"))
    given = mapping(call["rawInput"]).get("command")
    command = shlex.join(map(str, given)) if isinstance(given, list) else string(given)
    # The title is preferred only where it is the same command, without the shell that runs it.
    title = string(call.get("title"))
    try:
        shell, *rest = shlex.split(command) or [""]
    except ValueError:
        return command
    is_wrapped = shell in ("/bin/sh", "/bin/bash", "/bin/zsh") and rest[:1] in _SHELL_FLAGS and rest[1:] == [title]
    return title if is_wrapped else command


def file_of(call: Record) -> str:
    places = mappings(call.get("locations")) if call.get("kind") in ("read", "edit", "delete", "move") else []
    return string(places[0].get("path")) if places else ""


def diffs_of(call: Record) -> list[tuple[str, str | None, str]]:
    """Each file's path, its old text unless it is new, and its new text."""
    parts = (part for part in _diff_parts(call) if string(part.get("path")))
    return [(part["path"], string(part.get("oldText")) or None, string(part.get("newText"))) for part in parts]


def output_of(call: Record) -> str:
    result = call.get("rawOutput")
    shown = text_of([part.get("content") for part in mappings(call.get("content")) if part.get("type") == "content"])
    plain = string(result) or string(call.get("printed")) or shown or string(mapping(result).get("formatted_output"))
    return plain or (json.dumps(result, ensure_ascii=False) if result and not _diff_parts(call) else "")


def _diff_parts(call: Record) -> list[Record]:
    return [part for part in mappings(call.get("content")) if part.get("type") == "diff"]


def _is_mcp(call: Record) -> bool:
    return bool(mapping(call.get("_meta")).get("is_mcp_tool_call"))
