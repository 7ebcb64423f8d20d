"""Bundles from Python. The modules for local work are imported on use, so that a command pays only for its own."""

from __future__ import annotations

import json
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from hcom_cli.client import JSON, Client, path_part
from hcom_cli.errors import CliError
from hcom_cli.output import tell
from hcom_cli.shared.limits import LARGEST_PAGE_ROWS

if TYPE_CHECKING:
    from hcom_cli.bundles.checkout import Checkout
    from hcom_cli.bundles.drift import Comparison
    from hcom_cli.bundles.restore import Restoration
    from hcom_cli.bundles.tree.apply import Applied, TreeSource
    from hcom_cli.shared.wire.bundles import (
        BundleJSON,
        CreatedJSON,
        FilesJSON,
        HandoffJSON,
        ImportedJSON,
        SizedBundleJSON,
    )
    from hcom_cli.shared.wire.drafts import PreparedJSON
    from hcom_cli.shared.wire.files import ChangeJSON
    from hcom_cli.shared.wire.trees import TreeJSON


def bundle_path(typed: str, below: str = "") -> str:
    """With its prefix, so that no id can name another endpoint, as `prepare` would."""
    typed = typed.strip()
    if not typed:
        raise CliError("The bundle's id is empty.", "`hcom bundle list` shows them.")
    is_whole = typed.removeprefix("#").isdecimal() or typed.lower().startswith("bundle:")
    return f"bundles/{path_part(typed if is_whole else f'bundle:{typed}')}/{below}"


class Bundles:
    """An id is a bundle's id, a prefix of it, or its event's id. Files are found from `directory`, or from here."""

    def __init__(self, client: Client, directory: str | Path | None = None) -> None:
        self.client = client
        self.directory = Path(directory) if directory else None

    @cached_property
    def checkout(self) -> Checkout:
        from hcom_cli.bundles.checkout import Checkout

        return Checkout(self.directory)

    def create(self, bundle: JSON, *, changed: bool = False, keep_secrets: bool = False) -> CreatedJSON:
        """`bundle` has title, description, refs and extends. `keep_secrets` leaves the first two as typed."""
        from hcom_cli.bundles.packing import pack

        body = pack(
            self.client, self.checkout, bundle | ({"keep_secrets": True} if keep_secrets else {}), changed=changed
        )
        return cast("CreatedJSON", self.client.post("bundles/", body))

    def send(self, message: JSON, bundle: JSON | str, *, changed: bool = False) -> HandoffJSON:
        """Send a `message_body` with a new bundle, or with an id."""
        from hcom_cli.bundles.packing import pack

        packed = bundle if isinstance(bundle, str) else pack(self.client, self.checkout, bundle, changed=changed)
        return cast("HandoffJSON", self.client.post("handoffs/", {**message, "bundle": packed}))

    def hand_off(
        self, bundle: JSON | None = None, message: JSON | None = None, **options: Any
    ) -> CreatedJSON | HandoffJSON:
        """Bundle an agent's work and this checkout's working tree, and send it if there is a `message_body`.

        `bundle` gives the title, the description and any more refs. `options` are those of `HandoffOptions`.
        """
        from hcom_cli.bundles.handoff import HandoffOptions, outline_handoff

        with outline_handoff(self.client, self.checkout, bundle or {}, HandoffOptions(**options)) as outlined:
            outlined.upload(self.client)
        path, body = ("handoffs/", {**message, "bundle": outlined.body}) if message else ("bundles/", outlined.body)
        made: CreatedJSON | HandoffJSON = self.client.post(path, body)
        made["warnings"] = outlined.warnings + made["warnings"]
        return made

    def preview_handoff(self, bundle: JSON | None = None, **options: Any) -> JSON:
        """What `hand_off` would make: the bundle with each file's size, its tree, and why any file would stay out."""
        from hcom_cli.bundles.handoff import HandoffOptions, outline_handoff, preview

        with outline_handoff(self.client, self.checkout, bundle or {}, HandoffOptions(**options)) as outlined:
            return preview(outlined, outlined.check(self.client))

    def apply(self, id: str, *, worktree: str | Path | None = None, dry_run: bool = False) -> Applied:
        """Rebuild a handoff's working tree in this checkout, or in a worktree of it. See `Applied.needs_attention`."""
        from hcom_cli.bundles.tree.apply import apply_tree
        from hcom_cli.bundles.tree.lineage import superseded_by
        from hcom_cli.bundles.tree.plumbing import Git

        bundle = self._files(id)
        source = self._tree_source(bundle)
        if not self.checkout.repository:
            raise CliError(
                f"{self.checkout.directory} is not in a git checkout.", "Run this in a clone of the project."
            )
        ancestor = superseded_by(self.client, Git(self.checkout.root), bundle) if worktree is None else None
        earlier = self._tree_source(ancestor) if ancestor else None
        folder = None if worktree is None else self.checkout.locate(str(worktree))
        return apply_tree(self.checkout.root, source, earlier, worktree=folder, dry_run=dry_run)

    def prepare(self, agent: str | None = None, **counts: int | None) -> PreparedJSON:
        """`counts` takes last_transcript and last_events."""
        from hcom_cli.transcripts.upload import upload_transcripts

        upload_transcripts(self.client, agent or self.client.agent or self.client.status()["agent"])
        return cast(
            "PreparedJSON",
            self.client.get("bundles/prepare/", agent=agent, directory=str(self.checkout.directory), **counts),
        )

    def recent(self, last: int = 20, **filters: Any) -> list[BundleJSON]:
        return list(islice(self.client.pages("bundles/", limit=min(last, LARGEST_PAGE_ROWS), **filters), last))

    def show(self, id: str) -> SizedBundleJSON:
        return cast("SizedBundleJSON", self.client.get(bundle_path(id)))

    def chain(self, id: str) -> list[BundleJSON]:
        return list(self.client.get(bundle_path(id, "chain/"))["results"])

    def cat(
        self,
        id: str,
        *,
        budget: int | None = None,
        contents: bool = False,
        chain: bool = False,
        part: str | None = None,
    ) -> str:
        """The text of `hcom bundle cat`, with the drift of this checkout."""
        options = {"budget": budget, "contents": contents, "chain": chain, "part": part}
        drift = self.drift(id, chain=chain)
        body = {key: value for key, value in options.items() if value is not None} | {"drift": drift}
        return self.client.request("POST", bundle_path(id, "text/"), data=json.dumps(body).encode()).content.decode()

    def expand(self, id: str, *, contents: bool = False, chain: bool = False) -> list[JSON]:
        """All that the bundle holds, with its `drift`; with `chain`, after the same for its ancestors."""
        drift = self.drift(id, chain=chain)
        answer = self.client.get(bundle_path(id, "chain/expand/" if chain else "expand/"), contents=contents)
        return [{**one, "drift": drift.get(one["bundle_id"])} for one in (answer["results"] if chain else [answer])]

    def drift(self, id: str, *, chain: bool = False) -> dict[str, JSON]:
        """How this checkout differs from the bundle, by the bundle's full id."""
        bundles: list[FilesJSON] = self.client.get(bundle_path(id, "files/"), chain=chain)["results"]
        try:
            comparison = self._comparison()
            return {one["bundle_id"]: comparison.drift(one) for one in bundles}
        except (CliError, OSError) as error:
            # A broken checkout must not keep anyone from reading a bundle.
            tell(f"Warning: cannot compare the bundle with this checkout. {error}")
            return {}

    def file(self, id: str, path: str, *, diff: bool = False) -> bytes:
        """A saved copy, or its uncommitted diff. The path is as the bundle shows it, or from this folder."""
        from hcom_cli.bundles.masks import masked_lines_of_diff

        bundle = self._files(id)
        files = {file["given"]: file for file in bundle["files"]} | {file["path"]: file for file in bundle["files"]}
        file = files.get(path) or files.get(self.checkout.name_of(self.checkout.locate(path)))
        query = {"path": file["path"] if file else path, "diff": diff}
        data = self.client.request("GET", bundle_path(bundle["bundle_id"], "file/"), query=query).content
        if file and diff and (lines := masked_lines_of_diff(data, new_side_is_masked=bool(file["masked"]))):
            raise CliError(
                f"The diff has a masked value, at {file['path']}:{','.join(map(str, lines))}, so it cannot be applied.",
                f"`hcom bundle apply {bundle['bundle_id']}` keeps your values; `cat` shows the diff.",
            )
        if file and file["masked"] and not diff:
            tell(f"Warning: {file['path']} has [masked] in place of its credentials.")
        return data

    def diff(self, id: str, other: str | None = None) -> list[JSON]:
        """The path, state and hunks of each file that differs in the working tree, or in the other bundle."""
        from hcom_cli.bundles.between import diff_bundles

        if other is not None:
            old, new = self._files(id), self._files(other)
            path = bundle_path(old["bundle_id"], "compare/")
            changes: list[ChangeJSON] = self.client.get(path, to=new["bundle_id"])["results"]
            return diff_bundles(self.client, old, new, changes)
        if (found := self._comparison().changes(self._files(id))) is None:
            raise CliError("Cannot compare: you are not in the repository or folder that this bundle was made in.")
        return found

    def restore(self, id: str, folder: str | Path, *, force: bool = False) -> Restoration:
        from hcom_cli.bundles.restore import plan_restoration, write_copies
        from hcom_cli.bundles.transfer import download_copies

        bundle = self._files(id)
        plan, targets = plan_restoration(bundle["files"], self.checkout.locate(str(folder)), force=force)
        wanted = [file for file in bundle["files"] if file["path"] in targets]
        write_copies(download_copies(self.client, bundle["bundle_id"], wanted), targets, plan)
        return plan

    def export(self, id: str) -> bytes:
        """The bundle and its ancestors, as a ZIP file."""
        return self.client.request("GET", bundle_path(id, "export/")).content

    def import_(self, archive: bytes) -> ImportedJSON:
        """Returns bundle_id, and the ids that were imported and that were already there."""
        return cast(
            "ImportedJSON",
            self.client.request("POST", "bundles/import/", data=archive, content_type="application/zip").json(),
        )

    def _files(self, id: str) -> FilesJSON:
        return cast("FilesJSON", self.client.get(bundle_path(id, "files/"))["results"][0])

    def _tree_source(self, bundle: FilesJSON) -> TreeSource:
        from hcom_cli.bundles.transfer import download_tree_contents
        from hcom_cli.bundles.tree.apply import TreeSource

        tree: TreeJSON = self.client.get(bundle_path(bundle["bundle_id"], "tree/"))
        return TreeSource(tree, bundle["checkout"], partial(download_tree_contents, self.client, tree["bundle_id"]))

    def _comparison(self) -> Comparison:
        from hcom_cli.bundles.drift import Comparison
        from hcom_cli.bundles.transfer import download_copies

        return Comparison(self.checkout, partial(download_copies, self.client))
