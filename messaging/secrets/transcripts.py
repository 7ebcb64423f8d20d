"""Keeping credentials and secret files out of transcripts."""

import re
from typing import Any

from messaging.models import Step
from messaging.secrets.masking import is_secret_file, mask_secrets

TEXT_FIELDS = ("text", "command", "input", "output")
_WITHHELD = "[not stored: the file holds secrets]"
_SHELL_WORD = re.compile(r"[^\s'\"`;<>|&()=,{}*]+")
_WRITTEN_FILE = re.compile(rf"(?:(?<![=-])>|\btee (?:-a )?) ?['\"]?({_SHELL_WORD.pattern})")
# Code that reads like the name of a .env or key file. Any other such word is taken for one, to be safe.
_ATTRIBUTE = re.compile(r"(?:(?:process|import\.meta|Deno|Bun|os|self|this)\.env|(?:self|this|e|event|item)?\.key)\b")


def mask_entry(entry: dict[str, Any]) -> int:
    places = [(entry, field) for field in TEXT_FIELDS if field in entry]
    places += [(edit, "diff") for edit in entry.get("edits", ())]
    total = 0
    # Such a command holds the file's text, as `echo` or a here-document gives it.
    if written := next(filter(_names_secret_file, _WRITTEN_FILE.findall(entry.get("command", ""))), None):
        entry["command"], total = f"{_WITHHELD} > {written}", 1
    for holder, field in places:
        holder[field], count = mask_secrets(holder[field])
        total += count
    return total


def withhold_secret_files(step: Step) -> bool:
    """A key file or a .env holds secrets of any form, which masking cannot be trusted to find."""
    secret_edits = [edit for edit in step.edits if is_secret_file(edit["file"])]
    for edit in secret_edits:
        edit["diff"] = _WITHHELD
    words = set(_SHELL_WORD.findall(step.command))
    if not (secret_edits or is_secret_file(step.file) or any(map(_names_secret_file, words))):
        return False
    step.input, step.output = step.input and _WITHHELD, step.output and _WITHHELD
    return True


def _names_secret_file(word: str) -> bool:
    return is_secret_file(word) and not _ATTRIBUTE.match(word)
