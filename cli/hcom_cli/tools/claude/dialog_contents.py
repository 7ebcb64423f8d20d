"""What a person reads of a Claude Code dialog. A call that no plainer form would show whole is shown as its JSON."""

import json
from contextlib import suppress
from pathlib import Path

from hcom_cli.client import JSON
from hcom_cli.edit_diffs import Edit, diff_of_edits
from hcom_cli.hooks.event import Event
from hcom_cli.shared.wire.approvals import OptionJSON, QuestionJSON
from hcom_cli.transcripts.entries import Record, mapping, mappings, string

# Any other, such as `dangerouslyDisableSandbox`, may change what the command can do.
_HARMLESS_BASH_ARGUMENTS = {"command", "description", "timeout", "run_in_background"}
_LARGEST_DIFFED_BYTES = 4_000_000


def content_of(event: Event) -> JSON:
    tool, arguments = event.text("tool_name"), mapping(event.payload.get("tool_input"))
    if tool == "Bash" and _HARMLESS_BASH_ARGUMENTS.issuperset(key for key, value in arguments.items() if value):
        title = string(arguments.get("description"))
        return {"kind": "command", "title": title, "text": event.command, "directory": event.text("cwd")}
    if tool == "AskUserQuestion":
        return {"kind": "question", "questions": list(map(_question, mappings(arguments.get("questions"))))}
    if tool == "ExitPlanMode" and (plan := string(arguments.get("plan"))):
        return {"kind": "plan", "text": plan}
    # The title goes to the log, where a command would need masking of its own.
    title = tool if event.command else event.tool.activity_in(event)
    with suppress(OSError, ValueError):
        if tool in ("Edit", "Write") and (edit := _edit(tool, arguments, event.text("cwd"))):
            return {"kind": "edit", "title": title, "text": diff_of_edits([edit])}
    text = f"{tool}\n{json.dumps(arguments, indent=2, ensure_ascii=False)}"
    return {"kind": "other", "title": title, "text": text, "directory": event.text("cwd")}


def _question(asked: Record) -> QuestionJSON:
    options = list(map(_option, mappings(asked.get("options"))))
    return {"text": string(asked.get("question")), "options": options, "multiple": bool(asked.get("multiSelect"))}


def _option(option: Record) -> OptionJSON:
    description = " ".join(filter(None, (string(option.get(key)) for key in ("description", "preview"))))
    return {"label": string(option.get("label")), "description": description}


def _edit(tool: str, arguments: Record, folder: str) -> Edit | None:
    file = Path(folder, string(arguments.get("file_path")))
    if file.exists() and not (file.is_file() and file.stat().st_size <= _LARGEST_DIFFED_BYTES):
        return None
    if tool == "Write":
        before = file.read_bytes().decode() if file.exists() else None
        return {"path": str(file), "old_text": before, "new_text": string(arguments.get("content"))}
    # Edit's strings have LF, also in a file of CRLF.
    before, old, new = file.read_text("utf-8"), string(arguments.get("old_string")), string(arguments.get("new_string"))
    if not old or old not in before:
        return None
    after = before.replace(old, new, -1 if arguments.get("replace_all") else 1)
    return {"path": str(file), "old_text": before, "new_text": after}
