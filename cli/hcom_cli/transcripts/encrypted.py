"""Keeping the files that git encrypts out of a transcript. Only this machine can tell which they are."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from hcom_cli.bundles.git import Repository, by_repository
from hcom_cli.errors import CliError
from hcom_cli.shared.text.notices import WITHHELD
from hcom_cli.transcripts.entries import Entry

_WORD = re.compile(r"[^\s'\"`;<>|&()\[\]=,{}\\]+")
_MOST_WORDS = 100


def withhold_encrypted_files(entries: list[Entry], directory: str) -> None:
    """Changes the calls that name one, in place. `directory` is where the session works."""
    calls = [(entry, _names_in(entry)) for entry in entries if entry["kind"] == "tool"]
    encrypted = _encrypted({name for _, names in calls for name in names}, directory)
    for entry, names in calls:
        if names & encrypted:
            entry["input"] = WITHHELD
            if "output" in entry:
                entry["output"] = WITHHELD
            for edit in entry.get("edits", ()):
                edit["diff"] = WITHHELD if edit["file"] in encrypted else edit["diff"]


def _names_in(call: Entry) -> set[str]:
    words = _WORD.findall(f"{call.get('command', '')} {call.get('input', '')}")[:_MOST_WORDS]
    return {call.get("file", ""), *(edit["file"] for edit in call.get("edits", ())), *words}


def _encrypted(names: Iterable[str], directory: str) -> set[str]:
    # Path's own test raises on a word that is too long for a name.
    files = {name: Path(directory, name).resolve() for name in names if os.path.isfile(Path(directory, name))}  # noqa: PTH113
    found: set[Path] = set()
    for root, paths in by_repository(set(files.values())).items():
        with suppress(CliError):  # Without a working git, nothing has been decrypted by it either.
            found |= {
                root / path for path, why in Repository(root).stored_elsewhere(paths).items() if why == "encrypted"
            }
    return {name for name, file in files.items() if file in found}
