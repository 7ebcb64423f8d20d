from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from messaging.callers import Caller
from messaging.filters import EventFilter, apply_filters
from messaging.models import Event, EventType

from . import paging
from .base import page
from .reading import brief_events


@page
def events(request: HttpRequest, caller: Caller) -> HttpResponse:
    rows = apply_filters(EventFilter, request.GET, Event.objects.all(), ignore=paging.PARAMETERS)
    window = paging.window(request, (rows, "id"))
    context = {"events": brief_events(window.keys, caller), "window": window, "types": EventType.values}
    return render(request, "events.html", context)
