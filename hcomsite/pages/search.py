from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from hcomsite.search import finding
from hcomsite.search.api import parse_search
from hcomsite.search.query import TYPES
from messaging.callers import Caller
from messaging.lib.pages.base import page
from messaging.lib.pages.paging import link_with


@page
def search(request: HttpRequest, caller: Caller) -> HttpResponse:
    given = request.GET.copy()
    # A form sends its empty fields too.
    for name in [name for name in given if not given[name]]:
        del given[name]
    query = request.GET.get("q", "").strip()
    hits, cursor = finding.search(caller, **parse_search(given)) if query else ([], None)
    older = link_with(request, "cursor", cursor) if cursor else None
    return render(request, "hcomsite/search.html", {"query": query, "hits": hits, "older": older, "types": TYPES})
