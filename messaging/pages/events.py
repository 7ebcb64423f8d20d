from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from messaging.callers import Caller
from messaging.filters import EventFilter, apply_filters
from messaging.lib.pages import paging
from messaging.lib.pages.base import page
from messaging.models import Event, EventType
from messaging.selectors.previews import event_previews


@page
def events(request: HttpRequest, caller: Caller) -> HttpResponse:
    rows = apply_filters(EventFilter, paging.filters_in(request), Event.objects.all())
    window = paging.window(request, (rows, "id"))
    context = {"events": event_previews(window.keys, caller), "window": window, "types": EventType.values}
    return render(request, "messaging/events.html", context)
