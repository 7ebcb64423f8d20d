"""A handoff in one call: an agent's exchanges, messages and files since its last bundle, and its working tree."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from hcom_cli import tools
from hcom_cli.bundles.checkout import Checkout, real_path
from hcom_cli.bundles.packing import Outline, outline
from hcom_cli.bundles.tree.capture import TreeChoice
from hcom_cli.bundles.tree.lineage import last_tree_here
from hcom_cli.bundles.tree.plumbing import Git
from hcom_cli.client import JSON, Client
from hcom_cli.errors import CliError
from hcom_cli.shared.text.trees import subject_of
from hcom_cli.transcripts.upload import upload_transcripts

if TYPE_CHECKING:
    from hcom_cli.shared.wire.bundles import TimedDraftJSON
    from hcom_cli.shared.wire.files import ManifestJSON
    from hcom_cli.shared.wire.trees import TreeJSON


@dataclass(frozen=True)
class HandoffOptions:
    # Whose work it is, if not the acting agent's. That agent may have stopped.
    agent: str | None = None
    detail: str = "full"
    # Take every untracked file, and list all that changed among the bundle's files.
    changed: bool = False
    tree: bool = True
    # A git ref. The commits after it go in, whether or not a remote has them.
    since: str | None = None
    # When the work began, if that was before the agent joined.
    started_at: datetime | None = None
    keep_secrets: bool = False


@contextmanager
def outline_handoff(client: Client, checkout: Checkout, given: JSON, options: HandoffOptions) -> Iterator[Outline]:
    """`given` is bundle JSON, whose refs add to the agent's own."""
    agent = options.agent
    upload_transcripts(client, agent or client.agent or client.status()["agent"])
    query = {"agent": agent, "extends": given.get("extends"), "directory": str(checkout.directory)}
    draft: TimedDraftJSON = client.get("handoffs/draft/", detail=options.detail, **query)
    is_gone = not checkout.directory.is_dir()
    files, warnings = ([], []) if is_gone else _keep_inside(checkout, draft["refs"]["files"])
    own = {"events": draft["refs"]["events"], "files": files, "transcript": draft["refs"]["transcript"]}
    refs = {kind: some + given.get("refs", {}).get(kind, []) for kind, some in own.items()}
    bundle = {**given, "refs": refs, "extends": draft["extends"], "handoff": True, "keep_secrets": options.keep_secrets}
    if agent:
        bundle["agent"] = agent
        bundle["title"] = given.get("title") or f"The work of {agent}"
        source = "transcript alone, since its folder is gone" if is_gone else "transcript and checkout"
        bundle["description"] = given.get("description") or f"Made from {agent}'s {source}."
    tree = earlier = None
    if is_gone:
        bundle["snapshots"] = []
        warnings.append(f"{checkout.directory} is gone, so the handoff has the transcript, and no files.")
    elif options.tree and checkout.repository:
        earlier = last_tree_here(client, Git(checkout.root), draft["extends"]) if draft["extends"] else None
        started_at = options.started_at or datetime.fromisoformat(str(draft["started_at"]))
        tree = TreeChoice(started_at, options.since, _new_files_of(earlier))
    elif options.since is not None:
        raise CliError(f"--since needs a git checkout, and {checkout.directory} is not in one.")
    elif options.tree:
        warnings.append(f"{checkout.directory} is not in a git checkout, so no working tree goes in.")
    with outline(client, checkout, bundle, changed=options.changed, tree=tree) as outlined:
        if earlier:
            outlined.body["checkout"]["builds_on"] = earlier["bundle_id"]
        outlined.warnings += draft["warnings"] + warnings
        yield outlined


def agent_and_folder(client: Client, name: str) -> tuple[str, str]:
    """The full name of an agent, alive or not, and where it worked. That is here, if it never said."""
    agent = client.find_agent(name)
    if agent["device"] != client.status()["device"]:
        raise CliError(
            f"{agent['address']} is on another machine, with its transcript and checkout.", "Run this there."
        )
    return agent["name"], agent["directory"]


def preview(outlined: Outline, manifest: ManifestJSON) -> JSON:
    body, not_saved = outlined.body, manifest["not_saved"]
    files = [
        {"path": file["path"], "size": file.get("size"), "not_saved": not_saved.get(file["path"])}
        for file in body["snapshots"]
    ]
    shown = {key: body[key] for key in ("title", "description", "refs", "extends")}
    shown |= {"files": files, "tree": None, "warnings": outlined.warnings}
    if tree := body.get("tree"):
        left_out = manifest["tree"]["left_out"]
        shown["tree"] = {
            "commits": [f"{one['commit_id'][:7]} {subject_of(one['text'])}" for one in tree["commits"]],
            "uncommitted": [change["path"] for change in tree["uncommitted"] if change["path"] not in left_out],
            "left_out": left_out,
            "unlisted": tree["unlisted"],
        }
    return shown


def _keep_inside(checkout: Checkout, paths: list[str]) -> tuple[list[str], list[str]]:
    """For files that nobody named: those in the checkout, and warnings of the rest."""
    inside = {path: checkout.locate(path).is_relative_to(checkout.root) for path in paths}
    kept = [os.path.relpath(checkout.locate(path), checkout.directory) for path in paths if inside[path]]
    warning = "{} was edited but lies outside this checkout, so it is left out. --files adds it."
    return kept, [warning.format(path) for path in paths if not inside[path] and not _is_plan(checkout.locate(path))]


def _is_plan(path: Path) -> bool:
    """A tool keeps plans in its own folder, and the handoff has them from the transcript."""
    homes = (real_path(tool.settings_path().parent) for tool in tools.adapters())
    return path.parent.name == "plans" and any(map(path.is_relative_to, homes))


def _new_files_of(earlier: TreeJSON | None) -> list[str]:
    """A file that an earlier handoff of the chain carried is part of the work, though it is older than this agent."""
    changes = earlier["uncommitted"] if earlier else []
    return [change["path"] for change in changes if change["untracked"] and not change["omitted"]]
