"""The one way that content leaves a bundle. Each leaves a mark; the admin asks for the reason and keeps the log."""

from datetime import datetime
from typing import Any

import orjson
from django.db.models import Exists, OuterRef, Q, QuerySet

from bundles.models import Bundle, BundleChange, BundleEvent, BundleExchange, BundleFile, Content, Omission, Upload
from bundles.services.contents import delete_unheld
from bundles.services.handoffs import summary_of
from messaging.lib.transactions import writing
from messaging.lib.wakeups import DELIVERIES, wake_on_commit
from messaging.models import Event, Exchange, Message
from messaging.redaction.leak import SILENT_CUT
from messaging.redaction.withholding import remember_files
from messaging.selectors.messages import REDACTION_MARK
from messaging.services import moderation


def redact_bundle(bundle: Bundle) -> None:
    """Empty a bundle. Its id, author and place in its chain stay, and other bundles keep their own files."""
    with writing():
        held = [sha256 for pair in bundle.files.values_list("content", "diff") for sha256 in pair]
        for holders in (bundle.exchanges, bundle.commits, bundle.changes):
            held += holders.values_list("content", flat=True)
        for rows in (bundle.files, bundle.events, bundle.exchanges, bundle.commits, bundle.changes):
            rows.all().delete()
        delete_unheld(held)
        bundle.title = bundle.description = REDACTION_MARK
        bundle.refs, bundle.checkout, bundle.redacted = {"events": [], "files": [], "transcript": []}, {}, True
        bundle.file_count = bundle.event_count = bundle.exchange_count = bundle.size = 0
        bundle.tree = bundle.opening = None
        bundle.save()
        data = {"bundle_id": bundle.pk, "title": REDACTION_MARK, "redacted": True}
        Event.objects.filter(pk=bundle.event_id).update(data=data)
        Message.objects.filter(bundle_id=bundle.pk, redacted=False).update(bundle_summary=summary_of(bundle))
        _redact_imported_mentions(bundle, data)
        wake_on_commit([DELIVERIES])


def redact_file(file: BundleFile) -> int:
    """Remove a saved copy and its diff from every bundle that holds the same text. Returns how many files that was."""
    with writing():
        same = Q(pk=file.pk)
        same |= Q(content=file.content_id) if file.content_id else Q()
        same |= Q(diff=file.diff_id) if file.diff_id else Q()
        files = BundleFile.objects.filter(same)
        held = [sha256 for pair in files.values_list("content", "diff") for sha256 in pair]
        originals = [sha256 for pair in files.values_list("sha256", "lf_sha256") for sha256 in pair]
        uploaded = Upload.objects.filter(content__in=held).values_list("sha256", flat=True)
        remember_files(filter(None, [*held, *originals, *uploaded]))
        # The hashes go too: they would let a reader test guesses at the text.
        count = files.update(content=None, diff=None, omitted=Omission.REDACTED, masked=0, sha256="", lf_sha256="")
        _omit_from_trees(held)
    return count


def redact_binary_file(sha256: str) -> None:
    """Only a working tree holds one. A mark would break it, so it goes whole."""
    with writing():
        remember_files([sha256])
        _omit_from_trees([sha256])


def _omit_from_trees(hashes: list[str]) -> None:
    """A file's base version goes with it, being mostly the same text."""
    rows = BundleChange.objects.filter(content__in=hashes)
    is_same_file = Exists(rows.filter(bundle=OuterRef("bundle"), path=OuterRef("path")))
    bases = BundleChange.objects.filter(is_same_file, is_base=True, bundle__in=rows.values("bundle"))
    hashes = [*hashes, *bases.values_list("content", flat=True)]
    for some in (bases, rows):
        some.update(content=None, omitted=Omission.REDACTED, masked=0, sha256="")
    delete_unheld(hashes)


def redact_exchange(exchange: Exchange) -> None:
    """Redact an exchange in its agent's transcript, and in every bundle."""
    with writing():
        moderation.redact_exchange(exchange)
        _empty(BundleExchange.objects.filter(source=exchange))


def redact_frozen_exchange(row: BundleExchange) -> None:
    """The same, from a bundle's copy: one that was imported, or whose source has been pruned, has no other."""
    with writing():
        if row.source:
            redact_exchange(row.source)
        elif row.content_id:
            _empty(BundleExchange.objects.filter(content=row.content_id))


def _empty(rows: QuerySet[BundleExchange]) -> None:
    held = list(filter(None, rows.values_list("content", flat=True)))
    copies = BundleExchange.objects.filter(content__in=held)
    for copy in copies.filter(source=None).select_related("bundle"):
        _redact_commands(copy)
    copies.update(content=None)
    delete_unheld(held)


def _redact_commands(copy: BundleExchange) -> None:
    """Redact the events of an imported or pruned exchange. Nothing links them to it, so its time must tell."""
    bundle, exchange = copy.bundle, _exchange_in(copy)
    later = bundle.exchanges.filter(position__gt=copy.position).exclude(content=None).order_by("position").first()
    start = datetime.fromisoformat(exchange["timestamp"])
    end = datetime.fromisoformat(_exchange_in(later)["timestamp"]) if later else bundle.created_at
    # A client that gives no times has its events stamped as they arrive, which can be after the next prompt.
    details = {tool["command"][:SILENT_CUT] for tool in exchange["tools"] if "command" in tool}
    rows = BundleEvent.objects.filter(bundle__created_by=bundle.created_by)
    logged = Event.objects.filter(pk__in=rows.values("event"), actor=bundle.transcript_of, exchange=None)
    logged = logged.filter(Q(timestamp__gte=start, timestamp__lt=end) | Q(detail__in=details))
    logged.filter(context__startswith="tool:").update(detail=REDACTION_MARK, is_edit=False, file_name="")
    for row in rows.filter(frozen__contains='"context":"tool:'):
        event = orjson.loads(row.frozen)
        is_its_own = start <= datetime.fromisoformat(event["timestamp"]) < end or event["data"].get("detail") in details
        if is_its_own and event["instance"].partition(":")[0] == bundle.transcript_of:
            event["data"]["detail"] = REDACTION_MARK
            BundleEvent.objects.filter(pk=row.pk).update(frozen=orjson.dumps(event).decode())


def _exchange_in(copy: BundleExchange) -> Any:
    return orjson.loads(Content.objects.get(exchanges=copy).data)


def _redact_imported_mentions(bundle: Bundle, data: dict[str, object]) -> None:
    """Imported bundles hold their own copies of this bundle's event, and of messages that carried its summary."""
    for row in BundleEvent.objects.filter(event=None, frozen__contains=f'"bundle_id":"{bundle.pk}"'):
        event = orjson.loads(row.frozen)
        if event["type"] == "bundle":
            event["data"] = data
        else:
            text = str(event["data"].get("text", "")).partition(f"[Bundle {bundle.pk}]")[0]
            event["data"] |= {"text": text + summary_of(bundle), "redacted": True}
        row.frozen = orjson.dumps(event).decode()
        row.save(update_fields=["frozen"])
