"""The saved text of a bundle's files: as much as a page has room for, or all of one file."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from django.db.models import F, QuerySet

from bundles.models import Bundle, BundleFile, Omission
from bundles.selectors.files import present_file, read_contents
from hcom_cli.shared.errors import CliError
from hcom_cli.shared.text.decoding import decode_text
from messaging.lib.errors import Refused


class FileName(NamedTuple):
    id: int
    path: str


def read_texts(hashes: Iterable[str | None]) -> dict[str, str]:
    """By hash. None, which stands for a text that was not saved, is skipped, and so is a working tree's binary file."""
    texts = {}
    for sha256, data in read_contents(filter(None, hashes)):
        with suppress(CliError):
            if "\0" not in (text := decode_text(data)):
                texts[sha256] = text
    return texts


def file_names(bundle: Bundle) -> list[FileName]:
    return [FileName(*row) for row in bundle.files.order_by("id").values_list("id", "path")]


def file_previews(ids: Sequence[int], room: int) -> list[dict[str, Any]]:
    """Files by their ids. Those that fit into `room` bytes together have their `text` and `diff`."""
    with_sizes: QuerySet[Any] = BundleFile.objects.annotate(text_size=F("content__size"), diff_size=F("diff__size"))
    files = list(with_sizes.filter(pk__in=ids).order_by("id"))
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


def find_version(bundle: Bundle, change_id: int) -> dict[str, Any]:
    """A file as the working tree has it at one commit, with those keys of `find_file` that apply."""
    if not (row := bundle.changes.filter(pk=change_id).first()):
        raise Refused("unknown_file", f"{bundle.pk} has no such file.", status=404)
    facts = {name: getattr(row, name) for name in ("id", "path", "masked", "omitted", "commit_id", "is_base")}
    note = str(Omission(row.omitted).label) if row.omitted else ""
    size = row.size if row.content_id else None
    return facts | {"size": size, "note": note, "saved_sha256": row.content_id, "diff_sha256": None, "line_ranges": []}
