"""Bundles from Python. The modules for local work are imported on use, so that a command pays only for its own."""

import json
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hcom_cli.client import JSON, Client, path_part
from hcom_cli.errors import CliError
from hcom_cli.output import tell

if TYPE_CHECKING:
    from hcom_cli.bundles.checkout import Checkout
    from hcom_cli.bundles.drift import Comparison
    from hcom_cli.bundles.restore import Restoration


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
    def checkout(self) -> "Checkout":
        from hcom_cli.bundles.checkout import Checkout

        return Checkout(self.directory)

    def create(self, bundle: JSON, *, changed: bool = False) -> JSON:
        """`bundle` has title, description, refs and extends. Returns bundle_id, event_id and warnings."""
        from hcom_cli.bundles.packing import pack

        return dict(self.client.post("bundles/", pack(self.client, self.checkout, bundle, changed=changed)))

    def send(self, message: JSON, bundle: JSON | str, *, changed: bool = False) -> JSON:
        """Send a `message_body` with a new bundle, or with an id. Returns what a send does, and warnings."""
        from hcom_cli.bundles.packing import pack

        packed = bundle if isinstance(bundle, str) else pack(self.client, self.checkout, bundle, changed=changed)
        return dict(self.client.post("handoffs/", {**message, "bundle": packed}))

    def draft_handoff(self, *, detail: str = "full") -> tuple[JSON, list[str]]:
        """The refs and parent of a bundle of the agent's work since its last one, and warnings."""
        from hcom_cli.bundles.packing import keep_inside
        from hcom_cli.transcripts.upload import upload_transcripts

        upload_transcripts(self.client, self.client.agent)
        draft = self.client.get("handoffs/draft/", detail=detail, directory=str(self.checkout.directory))
        draft["refs"]["files"], warnings = keep_inside(self.checkout, draft["refs"]["files"])
        return {"refs": draft["refs"], "extends": draft["extends"]}, draft["warnings"] + warnings

    def preview(self, bundle: JSON, *, changed: bool = False) -> JSON:
        """Check a bundle without making it. Returns it with each file's size, and why any would not be saved."""
        from hcom_cli.bundles.packing import outline

        body, _ = outline(self.client, self.checkout, bundle, changed=changed)
        not_saved = self.client.post("bundles/manifest/", body)["not_saved"]
        files = [
            {"path": file["path"], "size": file.get("size"), "not_saved": not_saved.get(file["path"])}
            for file in body["snapshots"]
        ]
        return {**bundle, "refs": body["refs"], "files": files}

    def prepare(self, agent: str | None = None, **counts: int | None) -> JSON:
        """`counts` takes last_transcript and last_events."""
        from hcom_cli.transcripts.upload import upload_transcripts

        upload_transcripts(self.client, agent or self.client.agent)
        return dict(self.client.get("bundles/prepare/", agent=agent, directory=str(self.checkout.directory), **counts))

    def recent(self, last: int = 20, **filters: Any) -> list[JSON]:
        return list(islice(self.client.pages("bundles/", limit=min(last, 1000), **filters), last))

    def show(self, id: str) -> JSON:
        return dict(self.client.get(bundle_path(id)))

    def chain(self, id: str) -> list[JSON]:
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
        bundles = self.client.get(bundle_path(id, "files/"), chain=chain)["results"]
        try:
            comparison = self._comparison()
            return {one["bundle_id"]: comparison.drift(one) for one in bundles}
        except (CliError, OSError) as error:
            # A broken checkout must not keep anyone from reading a bundle.
            tell(f"Warning: cannot compare the bundle with this checkout. {error}")
            return {}

    def file(self, id: str, path: str, *, diff: bool = False) -> bytes:
        """A saved copy, or its uncommitted diff. The path is as the bundle shows it, or from this folder."""
        bundle = self._files(id)
        from_here = self.checkout.name_of(self.checkout.locate(path))
        paths = {file["path"] for file in bundle["files"]}
        query = {"path": from_here if from_here in paths and path not in paths else path, "diff": diff}
        return self.client.request("GET", bundle_path(bundle["bundle_id"], "file/"), query=query).content

    def diff(self, id: str, other: str | None = None) -> list[JSON]:
        """The path, state and hunks of each file that differs in the working tree, or in the other bundle."""
        from hcom_cli.bundles.between import diff_bundles

        if other is not None:
            old, new = self._files(id), self._files(other)
            changes = self.client.get(bundle_path(old["bundle_id"], "compare/"), to=new["bundle_id"])["results"]
            return diff_bundles(self.client, old, new, changes)
        if (found := self._comparison().changes(self._files(id))) is None:
            raise CliError("Cannot compare: you are not in the repository or folder that this bundle was made in.")
        return found

    def restore(self, id: str, folder: str | Path, *, force: bool = False) -> "Restoration":
        from hcom_cli.bundles.restore import plan_restoration, write_copies
        from hcom_cli.bundles.transfer import download_copies

        bundle = self._files(id)
        plan, targets = plan_restoration(bundle["files"], self.checkout.locate(str(folder)), force=force)
        wanted = [file for file in bundle["files"] if file["path"] in targets]
        write_copies(download_copies(self.client, bundle["bundle_id"], wanted), targets)
        return plan

    def export(self, id: str) -> bytes:
        """The bundle and its ancestors, as a ZIP file."""
        return self.client.request("GET", bundle_path(id, "export/")).content

    def import_(self, archive: bytes) -> JSON:
        """Returns bundle_id, and the ids that were imported and that were already there."""
        return dict(self.client.request("POST", "bundles/import/", data=archive, content_type="application/zip").json())

    def _files(self, id: str) -> JSON:
        return dict(self.client.get(bundle_path(id, "files/"))["results"][0])

    def _comparison(self) -> "Comparison":
        from hcom_cli.bundles.drift import Comparison
        from hcom_cli.bundles.transfer import download_copies

        return Comparison(self.checkout, partial(download_copies, self.client))
