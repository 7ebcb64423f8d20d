"""Keeping credentials and secret files out of transcripts."""

import json
import re
from typing import Any

from messaging.models import Step
from messaging.secrets.calls import input_names_secret_file, secret_file_in, secret_file_written_by
from messaging.secrets.files import is_secret_file
from messaging.secrets.masking import Masked, mask_json, mask_secrets

TEXT_FIELDS = ("text", "command", "input", "output")
_WITHHELD = "[not stored: the file holds secrets]"
# A search of a folder and a diff of a tree show parts of files that the call does not name.
_FOUND_LINE = re.compile(r"^([^\s:]{1,300}?)(?:-\d+-|:(?:\d+:)?)(?=\S*[=:]|export |\w+ = )([^\r\n]+)", re.MULTILINE)
_DIFF_OF_FILE = re.compile(r"\n\+\+\+ (\S+)[^\n]*\n(@@[^\n]*(?:\n[ +@\\-][^\n]*)*+)")
_DIFF_OF_DELETED = re.compile(r"--- (\S+)\n\+\+\+ /dev/null\n(@@[^\n]*(?:\n[\\-][^\n]*)*+)")


def mask_command(command: str) -> Masked:
    if written := secret_file_written_by(command):
        return Masked(f"{_WITHHELD} > {written}", 1)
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
        if _WITHHELD in part[2] or not secret_file_in(part[1]):
            return part[0]
        withheld.add(part[1])
        return part[0].removesuffix(part[2]) + _WITHHELD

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
    secret_edits = [edit for edit in step.edits if is_secret_file(edit["file"])]
    for edit in secret_edits:
        edit["diff"] = _WITHHELD
    is_named = is_secret_file(step.file) or secret_file_in(step.command) or input_names_secret_file(step.input)
    if not (secret_edits or is_named or step.input == _WITHHELD):
        return False
    step.input, step.output = step.input and _WITHHELD, step.output and _WITHHELD
    return True
