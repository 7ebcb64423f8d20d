from collections.abc import Sequence
from pathlib import Path
from typing import Any, cast

from pydantic import Field

from hcom_cli.bundles.api import Bundles
from hcom_cli.bundles.views import applied_text, attention_text, prepared_text
from hcom_cli.client import message_body
from hcom_cli.errors import CliError
from hcom_cli.mcp_server.base import Call, Tool
from hcom_cli.mcp_server.confinement import ConfinedCheckout
from hcom_cli.mcp_server.mail_tools import outcome_text
from hcom_cli.shared.wire.bundles import HandoffJSON


class Handoff(Tool):
    """Send your latest exchanges, edited files, unpushed commits and uncommitted changes, for another to take over."""

    to: list[str] = Field(min_length=1)
    title: str
    description: str = Field(description="Decisions, the state now, next steps")
    files: list[str] = Field([], description="More to add")
    changed: bool = Field(False, description="Add older untracked files too")
    since: str = Field("", description="Carry the commits after this git ref")
    reply_to: int = 0
    thread: str = ""

    def run(self, call: Call) -> str:
        intent, text = ("inform", "Here is the work.") if self.reply_to else ("request", "Please take over.")
        envelope: dict[str, Any] = {"reply_to": self.reply_to or None, "thread": self.thread or None}
        sent = _bundles(call, self.files).hand_off(
            {"title": self.title, "description": self.description, "refs": {"files": self.files}},
            message_body(text, self.to, intent=intent, **envelope),
            changed=self.changed,
            since=self.since or None,
        )
        return _with_warnings(outcome_text(cast("HandoffJSON", sent), "use `hcom handoff`"), sent["warnings"])


class Prepare(Tool):
    """Show your recent exchanges, events and edited files, to choose what goes into a bundle."""

    last_transcript: int = Field(15, description="How many exchanges")
    last_events: int = Field(10, description="How many events of each kind")

    def run(self, call: Call) -> str:
        return prepared_text(_bundles(call).prepare(**self.model_dump()), compact=True)


class CreateBundle(Tool):
    """Freeze chosen files, exchanges and events. Returns an id, which send can attach."""

    title: str
    description: str
    files: list[str] = Field([], description="Paths, folders or globs in the checkout")
    changed: bool = Field(False, description="Add every file that git shows as changed")
    transcript: list[str] = Field([], description="Exchanges and detail: 3-5:normal, 6:full, 7:detailed")
    events: list[str] = Field([], description="Ids and ranges: 12, 20-25")
    extends: str = Field("", description="The parent bundle's id")

    def run(self, call: Call) -> str:
        refs = self.model_dump(include={"files", "transcript", "events"})
        bundle = {"title": self.title, "description": self.description, "refs": refs, "extends": self.extends or None}
        created = _bundles(call, self.files).create(bundle, changed=self.changed)
        return _with_warnings(created["bundle_id"], created["warnings"])


class ReadBundle(Tool):
    """Read a handoff, and what has changed in this checkout since. The same as `hcom bundle cat`."""

    id: str
    budget: int = Field(7500, description="The most tokens, over all pages")
    part: str = Field(
        "", description="Only opening, description, files, excerpts, diffs, contents, transcript:N-M or events:N-M"
    )
    contents: bool = Field(False, description="Add the saved text of its files")
    chain: bool = Field(False, description="Add its ancestors")
    page: int = 1

    def run(self, call: Call) -> str:
        text = _bundles(call).cat(**self.model_dump(exclude={"part", "page"}), part=self.part or None)
        return call.page(text, self.page)


class ApplyBundle(Tool):
    """Rebuild a handoff's commits and uncommitted changes in this checkout."""

    id: str
    worktree: str = Field("", description="A new folder to put them in instead")
    dry_run: bool = False

    def run(self, call: Call) -> str:
        applied = _bundles(call).apply(self.id, worktree=self.worktree or None, dry_run=self.dry_run)
        if applied.needs_attention:
            raise CliError(f"{applied_text(applied)}\n{attention_text(applied)}")
        return applied_text(applied)


def _bundles(call: Call, files: Sequence[str] = ()) -> Bundles:
    # A session can move to another folder, or a new worktree, after this server has started.
    checkout = ConfinedCheckout(Path(call.record.directory) if call.record and call.record.directory else None)
    checkout.check_refs(files)
    bundles = Bundles(call.client)
    bundles.checkout = checkout
    return bundles


def _with_warnings(text: str, warnings: list[str]) -> str:
    return "\n".join([text, *(f"Warning: {warning}" for warning in warnings)])
