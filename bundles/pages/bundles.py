"""Bundles, what one holds, and one saved file. A page loads only the part of a bundle that it shows."""

from collections.abc import Iterable
from typing import Any

import orjson
from django.db.models import F, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from bundles.filters import BundleFilter
from bundles.models import Bundle, BundleFile
from bundles.refs import events_not_found, parse_event_refs, parse_transcript_refs
from bundles.selectors.bundles import find_bundle, present_bundle
from bundles.selectors.cards import bundle_window, cards_of
from bundles.selectors.files import present_file, read_contents
from hcom_cli.shared.text.decoding import decode_text
from messaging.callers import Caller
from messaging.filters import apply_filters
from messaging.lib.errors import Refused
from messaging.lib.pages import paging
from messaging.lib.pages.base import page
from messaging.lib.pages.highlighting import source_html
from messaging.selectors.previews import brief_events, cut_event

_FILES, _EXCHANGES, _EVENTS, _CHILDREN = 25, 5, 25, 10
# Of a bundle's files and diffs together. Those that do not fit have pages of their own.
_BYTES_ON_THE_PAGE = 24_000
_FILE_LINES = 300


def saved_texts(hashes: Iterable[str]) -> dict[str, str]:
    # No content has the empty hash. With it the query runs on every page, saved text or none.
    return {sha256: decode_text(data) for sha256, data in read_contents(["", *hashes])}


@page
def bundles(request: HttpRequest, caller: Caller) -> HttpResponse:
    rows = apply_filters(BundleFilter, request.GET, Bundle.objects.all(), ignore=paging.PARAMETERS)
    return render(request, "bundles/bundles.html", bundle_window(request, rows))


@page
def bundle(request: HttpRequest, caller: Caller, id: str) -> HttpResponse:
    found = find_bundle(id)
    context = {
        "bundle": present_bundle(found, caller.device_id),
        "checkout": found.checkout,
        "parent": cards_of(Bundle.objects.filter(pk=found.parent_id or "")).first(),
        "children": cards_of(found.children.all())[:_CHILDREN],
        "files": _files(request, found),
        "transcript": _transcript(request, found),
        "events": _events(request, found, caller),
    }
    return render(request, "bundles/bundle.html", context)


def _files(request: HttpRequest, bundle: Bundle) -> dict[str, Any]:
    part = paging.part(request, "files", bundle.file_count, _FILES)
    with_sizes: QuerySet[Any] = bundle.files.annotate(text_size=F("content__size"), diff_size=F("diff__size"))
    rows = list(with_sizes.order_by("id")[part.start : part.end])
    wanted: list[str] = []
    room = _BYTES_ON_THE_PAGE
    for row in rows:
        if (size := (row.text_size or 0) + (row.diff_size or 0)) <= room:
            wanted += filter(None, [row.content_id, row.diff_id])
            room -= size
    texts = saved_texts(wanted)
    shown = [
        {
            **present_file(row),
            "id": row.pk,
            "diff": texts.get(row.diff_id),
            "html": row.content_id in texts and source_html(texts[row.content_id], row.path, marked=row.line_ranges),
        }
        for row in rows
    ]
    return {"part": part, "shown": shown}


def _transcript(request: HttpRequest, bundle: Bundle) -> dict[str, Any]:
    part = paging.part(request, "transcript", bundle.exchange_count, _EXCHANGES)
    rows = bundle.exchanges.order_by("position")
    positions = list(rows.values_list("position", flat=True))
    shown = [
        {**(orjson.loads(data) if data else {"position": position, "redacted": True}), "copy_id": pk}
        for pk, position, data in rows.values_list("pk", "position", "content__data")[
            part.start : part.start + _EXCHANGES
        ]
    ]
    missing = [
        str(ref.span) for ref in parse_transcript_refs(bundle.refs["transcript"]) if not ref.span.among(positions)
    ]
    return {"part": part, "shown": shown, "missing": missing}


def _events(request: HttpRequest, bundle: Bundle, caller: Caller) -> dict[str, Any]:
    part = paging.part(request, "events", bundle.event_count, _EVENTS)
    rows = bundle.events.order_by("id")
    if bundle.imported:
        frozen = rows.values_list("frozen", flat=True)[part.start : part.end]
        return {"part": part, "shown": [cut_event(orjson.loads(event)) for event in frozen]}
    ids: list[Any] = list(rows.values_list("event", flat=True))
    shown = brief_events(ids[part.start : part.end], caller)[::-1]
    return {"part": part, "shown": shown, "missing": events_not_found(parse_event_refs(bundle.refs["events"]), ids)}


@page
def file(request: HttpRequest, caller: Caller, id: str, file_id: int) -> HttpResponse:
    found = find_bundle(id)
    row = BundleFile.objects.filter(bundle=found, pk=file_id).first()
    if row is None:
        raise Refused("unknown_file", f"{found.pk} has no such file.", status=404)
    is_diff = "diff" in request.GET and row.diff_id is not None
    sha256 = (row.diff_id if is_diff else row.content_id) or ""
    lines = saved_texts([sha256]).get(sha256, "").removesuffix("\n").split("\n")
    part = paging.part(request, "lines", len(lines), _FILE_LINES)
    text = "\n".join(lines[part.start : part.end]) + "\n"
    shown = {"diff": text} if is_diff else {"html": source_html(text, row.path, part.start + 1, row.line_ranges)}
    context = {"bundle": found, "file": {**present_file(row), "id": row.pk, **shown}, "part": part}
    return render(request, "bundles/file.html", context)
