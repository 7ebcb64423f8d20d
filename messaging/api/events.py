from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any, NotRequired, TypedDict

from django.db.models import QuerySet
from django.http import HttpResponse
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from hcom_cli.shared.wire.events import EventJSON
from messaging import limits
from messaging.filters import EventFilter, apply_filters
from messaging.lib import wakeups
from messaging.lib.api.base import Endpoint
from messaging.lib.api.paging import PAGING_PARAMETERS, Page, PageQuery, paginate
from messaging.lib.api.schema import documented
from messaging.lib.api.wire import to_json
from messaging.lib.errors import Refused
from messaging.models import Event
from messaging.selectors.events import event_rows, last_event_id, present_events
from messaging.selectors.messages import EventRow

_KEEPALIVE_SECONDS = 15


def wait_field() -> serializers.FloatField:
    return serializers.FloatField(
        default=0,
        min_value=0,
        max_value=limits.LONGEST_WAIT_SECONDS,
        help_text="If there is nothing yet, the seconds to wait for something.",
    )


class WaitingPageQuery(PageQuery):
    wait = wait_field()


def page_of_events(request: Request, events: QuerySet[Event], query: dict[str, Any]) -> Page:
    return paginate(
        request, event_rows(events), query, key_of=itemgetter(0), size_of=lambda row: len(EventRow(*row).text or "")
    )


class EventListing(Endpoint):
    def list_or_wait(
        self, events: QuerySet[Event], filters: Any, present: Callable[[Any, str], Sequence[Any]], key: str
    ) -> Response:
        query = self.query(WaitingPageQuery, only=False)
        if query["wait"]:
            wakeups.watch(self.request, key)
        events = apply_filters(filters, self.request.query_params, events, ignore=(*PAGING_PARAMETERS, "wait"))
        page = page_of_events(self.request, events, query)
        if query["wait"] and not page.rows:
            wakeups.hold(self.request, wakeups.Hold(query["wait"]))
        return Response(page.showing(present(page.rows, self.caller.device_id)))


class Events(EventListing):
    @documented("list_events", page_of=EventJSON, query=WaitingPageQuery, filters=EventFilter)
    def get(self, request: Request) -> Response:
        """The log, oldest first."""
        return self.list_or_wait(Event.objects.all(), EventFilter, present_events, wakeups.EVENTS)


class _Frame(TypedDict):
    id: str
    # An event, as JSON.
    data: NotRequired[str]


class EventStream(Endpoint):
    @documented("stream_events", answer=_Frame, filters=EventFilter, media_type="text/event-stream")
    def get(self, request: Request) -> HttpResponse:
        """The log as server-sent events. It starts after `Last-Event-ID`, else after `after`, else from now."""
        filters = request.query_params.copy()
        if resumed_after := request.META.get("HTTP_LAST_EVENT_ID"):
            if not resumed_after.isascii() or not resumed_after.isdigit():
                raise Refused("bad_filter", "Last-Event-ID must be an event's id.")
            filters["after"] = resumed_after
        wakeups.watch(request, wakeups.EVENTS)
        head = last_event_id()
        if not filters.get("after"):
            filters["after"] = str(head)
        events = apply_filters(EventFilter, filters, Event.objects.filter(id__lte=head))
        page = page_of_events(request, events, {"limit": limits.PAGE_ROWS})
        position = page.rows[-1][0] if page.next else head
        frames = [
            b"id: %d\ndata: %s\n\n" % (event["id"], to_json(event))
            for event in present_events(page.rows, self.caller.device_id)
        ]
        wakeups.hold(request, wakeups.Hold(0 if page.next else _KEEPALIVE_SECONDS, resume_after=position))
        # A frame with an id alone keeps the connection alive, and tells a browser where to resume.
        body = b"".join(frames) or b"id: %d\n\n" % position
        headers = {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"}
        return HttpResponse(body, content_type="text/event-stream", headers=headers)
