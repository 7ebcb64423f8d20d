"""Keeping credentials and secret files out of transcripts."""

import json
import re
from copy import deepcopy
from typing import Any

from hcom_cli.shared.text.notices import WITHHELD
from messaging.models import Step
from messaging.secrets.calls import input_names_secret_file, secret_file_in, secret_file_written_by
from messaging.secrets.files import is_secret_file
from messaging.secrets.masking import Masked, mask_json, mask_secrets

TEXT_FIELDS = ("text", "command", "input", "output")
# A search of a folder and a diff of a tree show parts of files that the call does not name.
_FOUND_LINE = re.compile(r"^([^\s:]{1,300}?)(?:-\d+-|:(?:\d+:)?)(?=\S*[=:]|export |\w+ = )([^\r\n]+)", re.MULTILINE)
_DIFF_OF_FILE = re.compile(r"\n\+\+\+ (\S+)[^\n]*\n(@@[^\n]*(?:\n[ +@\\-][^\n]*)*+)")
_DIFF_OF_DELETED = re.compile(r"--- (\S+)\n\+\+\+ /dev/null\n(@@[^\n]*(?:\n[\\-][^\n]*)*+)")


def mask_command(command: str) -> Masked:
    if written := secret_file_written_by(command):
        return Masked(f"{WITHHELD} > {written}", 1)
    return mask_secrets(command)


def _mask_input(tool_input: str) -> Masked:
    """Each string is read without JSON's escapes. Then the whole is read, as a key can tell what its value is."""
    try:
        parsed, in_strings = mask_json(json.loads(tool_input))
    except (ValueError, RecursionError):
        in_strings = 0
    text, by_key = mask_secrets(json.dumps(parsed, ensure_ascii=False) if in_strings else tool_input)
    # An escape can stand for half of a surrogate pair, which no database holds.
    return Masked(text.encode(errors="backslashreplace").decode(), in_strings + by_key)


def _mask_output(output: str) -> Masked:
    withheld = set()

    def withhold(part: re.Match[str]) -> str:
        if WITHHELD in part[2] or not secret_file_in(part[1]):
            return part[0]
        withheld.add(part[1])
        return part[0].removesuffix(part[2]) + WITHHELD

    for form in (_FOUND_LINE, _DIFF_OF_FILE, _DIFF_OF_DELETED):
        output = form.sub(withhold, output)
    text, count = mask_secrets(output)
    return Masked(text, count + len(withheld))


_MASKS = {"command": mask_command, "input": _mask_input, "output": _mask_output}


def mask_entry(entry: dict[str, Any]) -> int:
    """Mask the entry in place, and return how many credentials it held."""
    places = [(entry, field) for field in TEXT_FIELDS if field in entry]
    places += [(edit, "diff") for edit in entry.get("edits", ())]
    total = 0
    for holder, field in places:
        holder[field], count = _MASKS.get(field, mask_secrets)(holder[field])
        total += count
    return total


def withhold_secret_files(step: Step) -> bool:
    """A call and its result can arrive apart, so this looks at the whole step as it is about to be stored."""
    if not (_withhold_edits(step.edits) or _names_a_secret_file(step.file, step.command, step.input)):
        return False
    step.input, step.output = step.input and WITHHELD, step.output and WITHHELD
    return True


def mask_exchange(exchange: dict[str, Any]) -> tuple[Any, int]:
    """The same rules for a whole exchange, as an export holds it. Returns a copy, and how many credentials it held."""
    kept, count = deepcopy(exchange), 0
    outputs = {}
    for call in (*kept["tools"], *kept.get("runs", ())):
        output = call.get("output")
        if _names_a_secret_file(*(call.get(field, "") for field in ("file", "command", "input"))):
            call |= {field: WITHHELD for field in ("input", "output") if call.get(field)}
        count += mask_entry(call)
        if output != call.get("output"):
            outputs[output] = call["output"]
    for error in kept.get("errors", ()):
        # An error repeats the output of its call.
        error["content"] = outputs.get(error["content"], error["content"])
    _withhold_edits(kept.get("edits", []))
    kept, in_texts = mask_json(kept)
    return kept, (count + in_texts or 1) if kept != exchange else 0


def _withhold_edits(edits: list[dict[str, str]]) -> bool:
    secret_edits = [edit for edit in edits if is_secret_file(edit["file"])]
    for edit in secret_edits:
        edit["diff"] = WITHHELD
    return bool(secret_edits)


def _names_a_secret_file(file: str, command: str, tool_input: str) -> bool:
    is_named = is_secret_file(file) or secret_file_in(command) or input_names_secret_file(tool_input)
    return bool(is_named) or tool_input == WITHHELD
