"""The admin's page for notifications, and the lists of their records."""

from typing import cast

from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from hcomsite.notifications import destinations
from hcomsite.notifications.models import Destination, Kind, PendingNotification
from messaging.callers import Caller
from messaging.lib.admin.base import RecordAdmin
from messaging.lib.errors import Refused


def notifications_page(request: HttpRequest) -> HttpResponse:
    caller = Caller.for_user(cast(User, request.user))
    if request.method == "POST":
        try:
            _act(request, caller)
        except Refused as refusal:
            messages.error(request, f"{refusal.detail} {refusal.hint}")
        return redirect("notifications")
    context = {"title": "Notifications", "destinations": destinations.list_destinations(caller), "kinds": Kind.choices}
    return render(request, "admin/notifications.html", {**admin.site.each_context(request), **context})


def _act(request: HttpRequest, caller: Caller) -> None:
    form = request.POST
    if "remove" in form:
        destinations.remove_destination(caller, _number(form.get("remove", "")))
        messages.success(request, "Removed.")
    elif "test" in form:
        if error := destinations.try_destination(caller, _number(form.get("test", "")))["error"]:
            messages.error(request, error)
        else:
            messages.success(request, "The service took the test.")
    else:
        added = destinations.add_destination(caller, url=form.get("url", ""), kinds=form.getlist("kinds"))
        messages.success(request, f"Added {added['label']}. Test it to be sure that it reaches you.")


def _number(typed: str) -> int:
    return int(typed[:20]) if typed.isdecimal() else 0


@admin.register(Destination)
class DestinationAdmin(RecordAdmin):
    list_display = fields = ("id", "label", "kinds", "created_at", "last_sent_at", "failures", "last_error")
    search_fields = ("pk", "label__icontains")
    search_help_text = "An id, or part of a label."


@admin.register(PendingNotification)
class PendingNotificationAdmin(RecordAdmin):
    list_display = ("id", "destination", "kind", "event_id", "ready_at")
    list_filter = ("kind",)
    list_select_related = ("destination",)
    search_fields = ("event",)
    search_help_text = "An event's id."
