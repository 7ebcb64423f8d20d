"""From bundle JSON as a user writes it to a request whose files the server has."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from hcom_cli.bundles.checkout import Checkout
from hcom_cli.bundles.selection import ChosenFile, changed_files, choose_files, split_file_refs
from hcom_cli.bundles.snapshots import Snapshots
from hcom_cli.bundles.transfer import upload_missing
from hcom_cli.bundles.tree.capture import Capture, TreeChoice
from hcom_cli.bundles.tree.plumbing import Git, is_file_or_link, status_of
from hcom_cli.client import JSON, Client
from hcom_cli.errors import CliError
from hcom_cli.transcripts.upload import upload_transcripts

if TYPE_CHECKING:
    from hcom_cli.shared.wire.files import ManifestJSON


@dataclass
class Outline:
    """A request's body with each file's path and size, before any file has been read."""

    body: JSON
    snapshots: Snapshots | None = None
    capture: Capture | None = None
    warnings: list[str] = field(default_factory=list)

    def check(self, client: Client) -> ManifestJSON:
        manifest: ManifestJSON = client.post("bundles/manifest/", self.body)
        return manifest

    def upload(self, client: Client) -> None:
        """Upload the files that the server wants, which leaves the body ready to make the bundle."""
        if not (self.snapshots and (self.snapshots.entries or self.capture)):
            return
        manifest = self.check(client)
        contents = self.snapshots.read(set(manifest["wanted"]))
        contents |= self.capture.read(manifest["tree"]["wanted"]) if self.capture else {}
        upload_missing(client, {key: data for key, data in contents.items() if len(data) <= manifest["largest_bytes"]})


def pack(client: Client, checkout: Checkout, bundle: JSON, *, changed: bool = False) -> JSON:
    """Upload the transcript and the files that the server wants, and return the body that makes the bundle."""
    with outline(client, checkout, bundle, changed=changed) as outlined:
        outlined.upload(client)
    return outlined.body


@contextmanager
def outline(
    client: Client, checkout: Checkout, bundle: JSON, *, changed: bool, tree: TreeChoice | None = None
) -> Iterator[Outline]:
    refs = bundle.get("refs", {})
    # The server names what is wrong with a malformed bundle; one that brings its own snapshots needs none of ours.
    is_sound = isinstance(refs, dict) and _are_strings(refs.get("files", []))
    if is_sound and isinstance(agent := bundle.get("agent") or client.agent or "", str):
        upload_transcripts(client, agent or (client.status()["agent"] if refs.get("transcript") else None))
    if not is_sound or "snapshots" in bundle:
        yield Outline(bundle)
        return
    repository, files = checkout.repository, split_file_refs(checkout, refs.get("files", []))
    if changed and not repository:
        raise CliError(f"--changed needs a git checkout, and {checkout.directory} is not in one.")
    chosen = choose_files(checkout, files)
    status = repository.status() if repository and (chosen or changed or tree) else []
    statuses = repository.statuses(status) if repository else {}
    outlined = Outline({**bundle, "checkout": checkout.describe()})
    with ExitStack() as stack:
        if tree:
            git = stack.enter_context(Git(checkout.root).scratch_objects())
            named = {one.path for one in status} if changed else {checkout.name_of(file.location) for file in chosen}
            outlined.capture = Capture(git, status, tree, named)
            outlined.body["tree"] = outlined.capture.body
            if operation := git.unfinished_operation():
                outlined.warnings.append(f"A {operation} is in progress. Its files go as they stand, but it does not.")
        if changed:
            also = changed_files(checkout, statuses, _committed_paths(checkout, outlined.capture))
            files += (file.given for file in also)
            chosen = _without_repeats([*chosen, *also])
        changes = outlined.capture.changes if outlined.capture else []
        carried = (one["path"] for one in changes if one["mode"].startswith("100") and not one.get("omitted"))
        checkout.check_readable([*(file.location for file in chosen), *(checkout.root / path for path in carried)])
        outlined.snapshots = Snapshots(checkout, chosen, statuses)
        outlined.body["refs"] = {**refs, "files": list(dict.fromkeys(files))} if files else refs
        outlined.body["snapshots"] = outlined.snapshots.entries
        yield outlined


def _committed_paths(checkout: Checkout, capture: Capture | None) -> list[str]:
    commits = capture.body["commits"] if capture else []
    paths = dict.fromkeys(change["path"] for commit in reversed(commits) for change in commit["changes"])
    return [path for path in paths if is_file_or_link(status_of(checkout.root, path))]


def _without_repeats(files: list[ChosenFile]) -> list[ChosenFile]:
    first: dict[object, ChosenFile] = {}
    for file in files:
        first.setdefault(file.location, file)
    return list(first.values())


def _are_strings(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)
