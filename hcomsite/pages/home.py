from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from bundles.selectors.cards import recent_cards
from messaging.callers import Caller
from messaging.lib.pages.base import page
from messaging.selectors.needs import needs_of
from messaging.selectors.overview import overview

_ROWS = 6


@page
def home(request: HttpRequest, caller: Caller) -> HttpResponse:
    context = {"needs": needs_of(caller), **overview(caller, _ROWS), "bundles": recent_cards(_ROWS)}
    return render(request, "hcomsite/home.html", context)
