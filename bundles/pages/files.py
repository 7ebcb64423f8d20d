"""One file of a bundle, to read or to download: a saved copy, its uncommitted diff, or a working tree's version."""

import posixpath
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from bundles.models import Bundle
from bundles.pages.file_tree import file_tree_html, matching
from bundles.selectors.bundles import find_bundle
from bundles.selectors.files import read_contents
from bundles.selectors.saved_texts import file_names, find_file, find_version, read_texts
from messaging.callers import Caller
from messaging.lib.attachments import attachment
from messaging.lib.errors import Refused
from messaging.lib.pages import paging
from messaging.lib.pages.base import page
from messaging.lib.pages.highlighting import diff_html, diff_lines, lines_of, source_html

_LINES = 300


@page
def file(request: HttpRequest, caller: Caller, id: str, file_id: int) -> HttpResponse:
    found = find_bundle(id)
    return _answer(request, found, find_file(found, file_id), file_id)


@page
def version(request: HttpRequest, caller: Caller, id: str, change_id: int) -> HttpResponse:
    found = find_bundle(id)
    return _answer(request, found, find_version(found, change_id), None)


def _answer(request: HttpRequest, bundle: Bundle, file: dict[str, Any], file_id: int | None) -> HttpResponse:
    is_diff = file["diff_sha256"] is not None and ("diff" in request.GET or not file["saved_sha256"])
    sha256 = file["diff_sha256" if is_diff else "saved_sha256"]
    if "download" in request.GET:
        if not sha256:
            raise Refused("not_saved", f"{bundle.pk} has no saved copy of {file['path']}.", status=404)
        [(_, data)] = read_contents([sha256])
        return attachment(data, posixpath.basename(file["path"]) + (".diff" if is_diff else ""))
    names = matching(file_names(bundle), request.GET.get("find", ""))
    context = {"bundle": bundle, "file": file, "file_id": file_id, "is_diff": is_diff, "is_saved": bool(sha256)}
    context["tree"] = file_tree_html(bundle, names, file_id)
    if (text := read_texts([sha256]).get(sha256)) is not None:
        lines = diff_lines(text) if is_diff else lines_of(text)
        part = paging.part(request, "lines", len(lines), _LINES)
        html = (
            diff_html(text, part.items)
            if is_diff
            else source_html(lines, file["path"], part.items, file["line_ranges"])
        )
        context |= {"part": part, "html": html}
    return render(request, "bundles/file.html", context)
