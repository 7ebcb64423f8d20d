"""Text on its way into bundles: masked, stored once per hash, and not asked for twice."""

import hashlib
from collections.abc import Collection, Iterable
from datetime import timedelta
from typing import Any, NamedTuple

from django.db.models import Exists, F, OuterRef
from django.utils import timezone

from bundles import limits
from bundles.models import BundleFile, Content, ContentWords, Upload
from bundles.services.indexing import words_in
from hcom_cli.shared.errors import CliError
from hcom_cli.shared.text.decoding import decode_text
from messaging.callers import Caller
from messaging.lib.errors import Refused
from messaging.lib.statements import insert
from messaging.lib.transactions import writing
from messaging.redaction.withholding import remember_files, withheld_files, withhold_and_count
from messaging.secrets.masking import mask_secrets

_UNUSED_UPLOADS_KEPT_FOR = timedelta(days=1)


class Screened(NamedTuple):
    """What some bytes became. `content` is None if they are not text; it has no data if it is stored already."""

    content: Content | None
    masked: int = 0
    # Whether it has no content because a moderator redacted this whole file or diff.
    is_redacted: bool = False


def hash_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def content_of(data: bytes) -> Content:
    return Content(sha256=hash_of(data), data=data, size=len(data))


def text_of(data: bytes) -> str | None:
    """None if the bytes are not text."""
    try:
        text = decode_text(data)
    except CliError:
        return None
    return None if "\0" in text else text


def screen(data: bytes) -> Screened:
    """Text with nothing to mask is kept byte for byte; masked text is kept as UTF-8."""
    if (text := text_of(data)) is None:
        return Screened(None)
    text, withheld = withhold_and_count(text)
    text, masked = mask_secrets(text)
    content = content_of(text.encode() if masked or withheld else data)
    if withheld_files([hash_of(data), hash_of(text.replace("\r\n", "\n").encode()), content.pk]):
        return Screened(None, is_redacted=True)
    return Screened(content, masked + withheld)


def store_contents(contents: Iterable[Content | None]) -> None:
    """Call inside `writing()`."""
    new = {content.pk: content for content in contents if content}
    stored = set(Content.objects.filter(pk__in=new).values_list("pk", flat=True))
    insert([content for sha256, content in new.items() if sha256 not in stored])


def upload(caller: Caller, contents: list[bytes]) -> list[str]:
    """Keep contents for a bundle that is about to be made, which names them by the hashes that this returns."""
    if any(len(data) > limits.FILE_BYTES for data in contents):
        raise Refused(
            "too_large", f"A saved file or diff is at most {limits.FILE_BYTES // limits.MIB} MiB.", status=413
        )
    hashes = [hash_of(data) for data in contents]
    screened = {sha256: screen(data) for sha256, data in zip(hashes, contents, strict=True)}
    with writing():
        _forget_unused_uploads()
        store_contents(one.content for one in screened.values())
        remember_files(sha256 for sha256, one in screened.items() if one.is_redacted)
        uploads = [
            Upload(
                device_id=caller.device_id, sha256=sha256, content=content, masked=masked, unused_since=timezone.now()
            )
            for sha256, (content, masked, is_redacted) in screened.items()
            if not is_redacted
        ]
        Upload.objects.bulk_create(uploads, ignore_conflicts=True)
    return hashes


def known_contents(caller: Caller, hashes: Collection[str]) -> dict[str, Screened]:
    """Those that the caller's device has uploaded, or that it can read in some bundle. A hash alone opens nothing."""
    held = [Exists(BundleFile.objects.filter(**{column: OuterRef("pk")})) for column in ("content", "diff")]
    in_bundles = Content.objects.filter(held[0] | held[1], pk__in=hashes)
    known = {content.pk: Screened(content) for content in in_bundles.defer("data")}
    for one in Upload.objects.filter(sha256__in=hashes).select_related("content").defer("content__data"):
        # Not in the query, where SQLite would answer it by reading every upload that is in use.
        if one.device_id == caller.device_id or one.unused_since is None:
            known[one.sha256] = Screened(one.content, one.masked)
    return known | dict.fromkeys(withheld_files(hashes), Screened(None, is_redacted=True))


def missing_contents(caller: Caller, hashes: list[str]) -> list[str]:
    known = known_contents(caller, hashes)
    return [sha256 for sha256 in dict.fromkeys(hashes) if sha256 not in known]


def mark_uploads_used(hashes: Collection[str]) -> None:
    Upload.objects.filter(sha256__in=hashes, content__isnull=False).update(unused_since=None)


def delete_unheld(hashes: Iterable[str | None]) -> None:
    """Delete those of these contents that no bundle holds."""
    holders = [relation.name for relation in Content._meta.related_objects if relation.related_model is not Upload]
    unheld = Content.objects.filter(pk__in=set(filter(None, hashes)), **dict.fromkeys(holders))
    unheld.defer("data").delete()


def replace_content(sha256: str, data: bytes, marks: int) -> None:
    """Put these bytes, which have `marks` more marks, in a content's place everywhere. Call inside `writing()`."""
    new = content_of(data)
    store_contents([new])
    for relation in Content._meta.related_objects:
        model: Any = relation.related_model
        holders = model.objects.filter(**{relation.field.name: sha256})
        if relation.field.name == "content" and hasattr(model, "masked"):
            # A saved copy that counts no marks is taken for the original, by restoring and by importing.
            holders.update(masked=F("masked") + marks)
        holders.update(**{relation.field.name: new})
    if not ContentWords.objects.filter(content=new).exists():
        words = words_in(data, is_exchange=new.exchanges.exists())
        ContentWords.objects.filter(content=sha256).update(content=new, words=words)
    Content.objects.filter(pk=sha256).defer("data").delete()


def _forget_unused_uploads() -> None:
    old = Upload.objects.filter(unused_since__lt=timezone.now() - _UNUSED_UPLOADS_KEPT_FOR)
    if hashes := list(old.values_list("content", flat=True)):
        old.delete()
        delete_unheld(Content.objects.filter(pk__in=hashes, uploads=None).values_list("pk", flat=True))
