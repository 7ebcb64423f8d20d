"""The saved text of a bundle's files: as much as a page has room for, or all of one file."""

from collections.abc import Iterable
from typing import Any

from django.db.models import F, QuerySet

from bundles.models import Bundle
from bundles.selectors.files import present_file, read_contents
from hcom_cli.shared.text.decoding import decode_text
from messaging.lib.errors import Refused


def read_texts(hashes: Iterable[str | None]) -> dict[str, str]:
    """By hash. None, which stands for a text that was not saved, is skipped."""
    return {sha256: decode_text(data) for sha256, data in read_contents(filter(None, hashes))}


def file_previews(bundle: Bundle, part: slice, room: int) -> list[dict[str, Any]]:
    """A part of the bundle's files. Those that fit into `room` bytes together have their `text` and `diff`."""
    with_sizes: QuerySet[Any] = bundle.files.annotate(text_size=F("content__size"), diff_size=F("diff__size"))
    files = list(with_sizes.order_by("id")[part])
    wanted = []
    for file in files:
        if (size := (file.text_size or 0) + (file.diff_size or 0)) <= room:
            wanted += [file.content_id, file.diff_id]
            room -= size
    texts = read_texts(wanted)
    return [
        {**present_file(file), "id": file.pk, "text": texts.get(file.content_id), "diff": texts.get(file.diff_id)}
        for file in files
    ]


def find_file(bundle: Bundle, file_id: int) -> dict[str, Any]:
    if file := bundle.files.filter(pk=file_id).first():
        return {**present_file(file), "id": file.pk}
    raise Refused("unknown_file", f"{bundle.pk} has no such file.", status=404)
