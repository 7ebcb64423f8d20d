"""Which earlier handoff of a chain a checkout holds.

A later handoff may replace that one's uncommitted changes, but only if its author's checkout had them too. So each
handoff records, as `builds_on`, the nearest one that its checkout made or applied.
"""

from __future__ import annotations

import platform
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from hcom_cli.bundles.tree.plumbing import Git
from hcom_cli.client import Client
from hcom_cli.errors import CliError

if TYPE_CHECKING:
    from hcom_cli.shared.wire.bundles import BundleJSON, FilesJSON
    from hcom_cli.shared.wire.trees import TreeJSON


def mark_of(git: Git, bundle_id: str) -> Path:
    """The file that says where HEAD stood once the bundle was applied in this checkout."""
    return git.own_folder / f"hcom-applied-{quote(bundle_id.removeprefix('bundle:'), safe='')}"


def last_tree_here(client: Client, git: Git, bundle_id: str) -> TreeJSON | None:
    """Of this bundle and its ancestors, the newest working tree that this checkout made or applied."""
    held = (one for one in _newest_first(client, bundle_id) if _was_here(git, one))
    return next(filter(None, (tree_of(client, one["bundle_id"]) for one in held)), None)


def superseded_by(client: Client, git: Git, bundle: FilesJSON) -> FilesJSON | None:
    """The newest ancestor that was in this checkout, and whose tree that of the bundle grew from."""
    wanted = bundle["checkout"].get("builds_on")
    for one in _newest_first(client, bundle["bundle_id"]) if wanted else ():
        if one["bundle_id"] == wanted:
            if _was_here(git, one):
                return one
            wanted = one["checkout"].get("builds_on")
    return None


def tree_of(client: Client, bundle_id: str) -> TreeJSON | None:
    try:
        tree: TreeJSON = client.get(f"bundles/{bundle_id}/tree/")
    except CliError as error:
        if error.code == "no_tree":
            return None
        raise
    return tree


def _newest_first(client: Client, bundle_id: str) -> Iterator[FilesJSON]:
    """One at a time, because the first or second is nearly always the one."""
    chain: list[BundleJSON] = client.get(f"bundles/{bundle_id}/chain/")["results"]
    for one in sorted(chain, key=lambda one: one["depth"], reverse=True):
        files: list[FilesJSON] = client.get(f"bundles/{one['bundle_id']}/files/")["results"]
        yield files[0]


def _was_here(git: Git, bundle: FilesJSON) -> bool:
    made_in = bundle["checkout"].get("host"), bundle["checkout"].get("folder")
    return made_in == (platform.node(), str(git.root)) or mark_of(git, bundle["bundle_id"]).exists()
