"""The one way that content leaves a bundle. Each leaves a mark; the admin asks for the reason and keeps the log."""

import orjson
from django.db.models import Q, QuerySet

from bundles.models import Bundle, BundleEvent, BundleExchange, BundleFile, Omission, Upload
from bundles.services.contents import delete_unheld
from bundles.services.handoffs import summary_of
from messaging.lib.transactions import writing
from messaging.lib.wakeups import DELIVERIES, wake_on_commit
from messaging.models import Event, Exchange, Message
from messaging.redaction.withholding import remember_files
from messaging.selectors.messages import REDACTION_MARK
from messaging.services import moderation


def redact_bundle(bundle: Bundle) -> None:
    """Empty a bundle. Its id, author and place in its chain stay, and other bundles keep their own files."""
    with writing():
        held = [sha256 for pair in bundle.files.values_list("content", "diff") for sha256 in pair]
        held += bundle.exchanges.values_list("content", flat=True)
        for rows in (bundle.files, bundle.events, bundle.exchanges):
            rows.all().delete()
        delete_unheld(held)
        bundle.title = bundle.description = REDACTION_MARK
        bundle.refs, bundle.checkout, bundle.redacted = {"events": [], "files": [], "transcript": []}, {}, True
        bundle.file_count = bundle.event_count = bundle.exchange_count = bundle.size = 0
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
        delete_unheld(held)
    return count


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
    BundleExchange.objects.filter(content__in=held).update(content=None)
    delete_unheld(held)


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
