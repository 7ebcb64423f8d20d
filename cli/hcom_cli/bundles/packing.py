"""From bundle JSON as a user writes it to a request whose files the server has."""

import os
from typing import Any

from hcom_cli.bundles.checkout import Checkout
from hcom_cli.bundles.selection import changed_files, choose_files, split_file_refs
from hcom_cli.bundles.snapshots import Snapshots
from hcom_cli.bundles.transfer import upload_missing
from hcom_cli.client import JSON, Client
from hcom_cli.transcripts.upload import upload_transcripts


def pack(client: Client, checkout: Checkout, bundle: JSON, *, changed: bool = False) -> JSON:
    """Upload the transcript and the files that the server wants, and return the body that makes the bundle."""
    body, snapshots = outline(client, checkout, bundle, changed=changed)
    if snapshots and snapshots.entries:
        manifest = client.post("bundles/manifest/", body)
        contents = snapshots.read(set(manifest["wanted"]))
        upload_missing(client, {key: data for key, data in contents.items() if len(data) <= manifest["largest_bytes"]})
    return body


def outline(client: Client, checkout: Checkout, bundle: JSON, *, changed: bool) -> tuple[JSON, Snapshots | None]:
    """The body with each file's path and size, before any file has been read."""
    refs = bundle.get("refs", {})
    # The server names what is wrong with a malformed bundle; one that brings its own snapshots needs none of ours.
    if not isinstance(refs, dict) or not _are_strings(refs.get("files", [])):
        return bundle, None
    if (agent := bundle.get("agent") or client.agent) or refs.get("transcript"):
        upload_transcripts(client, agent if isinstance(agent, str) else None)
    if "snapshots" in bundle:
        return bundle, None
    files = split_file_refs(checkout, refs.get("files", []))
    also = changed_files(checkout) if changed else []
    snapshots = Snapshots(checkout, choose_files(checkout, files, also))
    files += (file.given for file in also)
    refs = {**refs, "files": list(dict.fromkeys(files))} if files else refs
    return {**bundle, "refs": refs, "checkout": checkout.describe(), "snapshots": snapshots.entries}, snapshots


def keep_inside(checkout: Checkout, paths: list[str]) -> tuple[list[str], list[str]]:
    """For files that nobody named: those in the checkout, and warnings of the rest."""
    inside = {path: checkout.locate(path).is_relative_to(checkout.root) for path in paths}
    kept = [os.path.relpath(checkout.locate(path), checkout.directory) for path in paths if inside[path]]
    warning = "{} was edited but lies outside this checkout, so it is left out. --files adds it."
    return kept, [warning.format(path) for path in paths if not inside[path]]


def _are_strings(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)
