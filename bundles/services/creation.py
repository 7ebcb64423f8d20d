"""Making a bundle: `plan_bundle` checks and masks with no lock held, then `create_bundle` stores all or nothing."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bundles import limits
from bundles.models import Bundle, BundleEvent, BundleExchange, BundleFile
from bundles.refs import Span, TranscriptRef, parse_event_refs, parse_transcript_refs, refs_to_store
from bundles.selectors.bundles import find_bundle
from bundles.selectors.handoff_drafts import opening_facts
from bundles.services.contents import Screened
from bundles.services.indexing import index_bundle
from bundles.services.matching import freeze_exchanges, match_events
from bundles.services.snapshots import Snapshot, check_snapshots, freeze_files, screen_inline
from bundles.services.trees import Tree, check_tree, freeze_tree, screen_tree, store_tree, tree_warnings
from hcom_cli.shared.text.wording import count_text
from hcom_cli.shared.wire.bundles import CreatedJSON
from messaging.callers import Author, Caller, author_of
from messaging.lib.errors import Refused
from messaging.lib.statements import insert
from messaging.lib.transactions import writing
from messaging.models import Agent, EventType, Exchange
from messaging.redaction.withholding import withhold
from messaging.secrets.masking import mask_json, mask_typed
from messaging.selectors.agents import find_agent
from messaging.selectors.transcripts import transcript_of
from messaging.services.log import append_events


@dataclass
class BundlePlan:
    title: str
    description: str
    events: list[Span]
    files: list[str]
    transcript: list[TranscriptRef]
    transcript_agent: Agent | None
    parent: Bundle | None
    checkout: dict[str, Any]
    snapshots: list[Snapshot]
    inline: dict[str, Screened]
    tree: Tree | None
    handoff: bool
    warnings: list[str]


def plan_bundle(
    caller: Caller,
    *,
    title: str = "",
    description: str = "",
    refs: dict[str, list[str]] | None = None,
    extends: str | None = None,
    agent: str | None = None,
    checkout: dict[str, Any] | None = None,
    snapshots: Sequence[Snapshot] = (),
    tree: Tree | None = None,
    handoff: bool = False,
    keep_secrets: bool = False,
) -> BundlePlan:
    """`agent` names whose transcript the refs mean, if not the caller's."""
    check_texts(title, description)
    title, description, refs, checkout = withhold([title, description, refs or {}, checkout or {}])
    typed = {"title": mask_typed(title, keep_secrets), "description": mask_typed(description, keep_secrets)}
    names = withhold([[one.row.path, one.row.given] for one in snapshots])
    for snapshot, both in zip(snapshots, names, strict=True):
        snapshot.row.path, snapshot.row.given = (name[: limits.PATH_LENGTH] for name in both)
    events, transcript = parse_event_refs(refs.get("events", [])), parse_transcript_refs(refs.get("transcript", []))
    files = list(dict.fromkeys(refs.get("files", [])))
    # A client that describes its checkout has turned its folders and globs into snapshots already.
    covered = {name for snapshot in snapshots for name in (snapshot.row.path, snapshot.row.given)}
    snapshots = [*snapshots, *(Snapshot(path) for path in files if not checkout and path not in covered)]
    check_snapshots(snapshots)
    if tree:
        check_tree(tree)
        screen_tree(tree)
    return BundlePlan(
        title=" ".join(typed["title"].text.split())[: limits.TITLE_LENGTH],
        description=typed["description"].text,
        events=events,
        files=files or [snapshot.row.given for snapshot in snapshots],
        transcript=transcript,
        transcript_agent=(find_agent(caller, agent) if agent else caller.agent) if transcript or handoff else None,
        parent=None if extends is None else _find_parent(extends),
        checkout=mask_json(checkout)[0],
        snapshots=snapshots,
        inline=screen_inline(snapshots),
        tree=tree,
        handoff=handoff,
        warnings=[
            f"Masked {count_text(text.masked, 'credential')} in the {name}. To keep it as typed, use --keep-secrets."
            for name, text in typed.items()
            if text.masked
        ],
    )


def check_texts(title: str, description: str) -> None:
    for name, text in (("title", title), ("description", description)):
        if not text.strip():
            raise Refused(f"no_{name}", f"A bundle needs a {name}.", f"Pass --{name}, or give one in the JSON.")
    if len(title) > limits.TITLE_LENGTH:
        raise Refused("too_large", f"A title is at most {limits.TITLE_LENGTH} characters.", "Use the description.")
    if len(description.encode()) > limits.DESCRIPTION_BYTES:
        raise Refused("too_large", "A description is at most 1 MiB.", "Put the rest in a file.")


def create_bundle(caller: Caller, plan: BundlePlan, author: Author | None = None) -> CreatedJSON:
    with writing():
        author = author or author_of(caller)
        owner = plan.transcript_agent
        events = match_events(plan.events)
        exchanges = freeze_exchanges(
            transcript_of(caller, owner) if owner else Exchange.objects.none(), plan.transcript, is_handoff=plan.handoff
        )
        tree = plan.tree or Tree()
        files = freeze_files(caller, plan.snapshots, plan.inline, {change.row.path for change in tree.changes})
        if plan.tree:
            freeze_tree(caller, tree)
        bundle = _new_bundle(plan, author)
        if plan.handoff or exchanges.rows:
            bundle.opening = opening_facts(owner, events.ids, is_handoff=plan.handoff)
        bundle.size = len(plan.description.encode()) + events.size + exchanges.size + files.size + tree.size
        limits.check_bytes(events.size + exchanges.size + files.size)
        store_bundle(bundle, author, files.rows, [BundleEvent(event_id=pk) for pk in events.ids], exchanges.rows)
        store_tree(bundle, [row for row, _ in tree.commits], [change.row for change in tree.versions])
        index_bundle(bundle.pk)
    warnings = plan.warnings + files.warnings + tree_warnings(tree, {row.path for row in files.rows if row.masked})
    warnings += events.warnings + exchanges.warnings
    if not plan.checkout and any(row.size is None and not row.git_status for row in files.rows):
        warnings.append("The server opens no path. Send each file's text in `snapshots`.")
    if plan.transcript and not owner:
        warnings.append("There is no transcript without an agent. Pass --name NAME, or --for AGENT.")
    return {"bundle_id": bundle.pk, "event_id": bundle.event_id, "warnings": warnings}


def store_bundle(
    bundle: Bundle, author: Author, files: list[BundleFile], events: list[BundleEvent], exchanges: list[BundleExchange]
) -> None:
    """Put a bundle in the log, with its rows. Call inside `writing()`."""
    data: dict[str, Any] = {"bundle_id": bundle.pk, "title": bundle.title, "created_by": bundle.created_by}
    data |= {"imported": True} if bundle.imported else {}
    event = author.event(EventType.BUNDLE, data=data | ({"extends": bundle.parent_id} if bundle.parent_id else {}))
    append_events([event])
    bundle.event, bundle.created_at = event, bundle.created_at or event.timestamp
    bundle.file_count, bundle.event_count, bundle.exchange_count = len(files), len(events), len(exchanges)
    insert([bundle])
    for rows in (files, events, exchanges):
        for row in rows:
            row.bundle_id = bundle.pk
        insert(rows)


def _find_parent(typed: str) -> Bundle:
    try:
        parent = find_bundle(typed)
    except Refused as refusal:
        raise Refused("bad_parent", f"Cannot extend {typed[:80]!r}. {refusal.detail}", refusal.hint) from None
    limits.check_depth(parent.depth + 1)
    return parent


def _new_bundle(plan: BundlePlan, author: Author) -> Bundle:
    return Bundle(
        id=_unused_id(),
        title=plan.title,
        description=plan.description,
        created_by=author.name,
        author_kind=author.kind,
        # A handoff that another makes for an agent is that agent's all the same.
        agent=plan.transcript_agent if plan.handoff else author.agent,
        parent=plan.parent,
        depth=plan.parent.depth + 1 if plan.parent else 1,
        refs=refs_to_store(plan.events, plan.files, plan.transcript),
        checkout=plan.checkout,
        tree=plan.tree.facts if plan.tree else None,
        transcript_of=plan.transcript_agent.name if plan.transcript_agent else "",
    )


def _unused_id() -> str:
    """An id starts with a letter, so that no prefix of it can be taken for an event's id."""
    while True:
        bundle_id = f"bundle:{secrets.choice('abcdef')}{secrets.token_hex(4)[1:]}"
        if not Bundle.objects.filter(pk=bundle_id).exists():
            return bundle_id
