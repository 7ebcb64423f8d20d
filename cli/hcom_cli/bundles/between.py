"""The line differences from one bundle's saved copies to another's."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hcom_cli.bundles.linediff import diff_texts
from hcom_cli.bundles.transfer import download_copies
from hcom_cli.client import JSON, Client
from hcom_cli.shared.text.decoding import decode_text

if TYPE_CHECKING:
    from hcom_cli.shared.wire.bundles import FilesJSON
    from hcom_cli.shared.wire.files import ChangeJSON


def diff_bundles(client: Client, old: FilesJSON, new: FilesJSON, changes: list[ChangeJSON]) -> list[JSON]:
    """`changes` is the server's comparison. A file has no hunks if a bundle has it without a saved copy."""
    states = {change["path"]: change["state"] for change in changes if change["state"] != "unchanged"}
    unsaved = {
        file["path"] for one in (old, new) for file in one["files"] if file["size"] is not None and not file["saved"]
    }
    # That a bundle leaves a file out does not mean that the file was deleted.
    wanted = {path for path, state in states.items() if state != "only_in_old"} - unsaved
    before, after = (_texts(client, bundle, wanted) for bundle in (old, new))
    hunks = diff_texts({path: (before.get(path, ""), after.get(path, "")) for path in wanted})
    return [{"path": path, "state": state, "hunks": hunks.get(path)} for path, state in states.items()]


def _texts(client: Client, bundle: FilesJSON, paths: set[str]) -> dict[str, str]:
    files = [file for file in bundle["files"] if file["saved"] and file["path"] in paths]
    return {file["path"]: decode_text(data) for file, data in download_copies(client, bundle["bundle_id"], files)}
