"""The buttons on a message. Each leads back to the page that it was on."""

from django.contrib import messages as notices
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from messaging.callers import Caller
from messaging.lib.pages.base import action, way_back
from messaging.lib.pages.paging import number_in
from messaging.services.attention import close_request, mark_all_read
from messaging.services.deliveries import mark_delivered, retract_message


def _back(request: HttpRequest, event_id: int | None) -> HttpResponse:
    return redirect(way_back(request.POST, "/inbox/") + (f"#m{event_id}" if event_id else ""))


@action
def mark_read(request: HttpRequest, caller: Caller) -> HttpResponse:
    if event_id := number_in(request.POST, "id"):
        mark_delivered(None, [event_id])
    if through := number_in(request.POST, "through"):
        mark_all_read(through, request.GET.get("thread", ""))
    return _back(request, event_id)


@action
def close(request: HttpRequest, caller: Caller, id: int) -> HttpResponse:
    close_request(caller, id)
    return _back(request, id)


@action
def retract(request: HttpRequest, caller: Caller, id: int) -> HttpResponse:
    if readers := retract_message(caller, id)["already_read_by"]:
        notices.warning(request, f"Retracted, but already read by {', '.join(readers)}.")
    return _back(request, id)
