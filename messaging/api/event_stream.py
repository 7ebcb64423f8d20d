"""The log as server-sent events. A request sends what the log has; `next_chunks` then serves all open streams."""

from collections.abc import Collection
from typing import NamedTuple, NotRequired, TypedDict

from django.http import HttpResponse, QueryDict
from rest_framework.request import Request

from messaging import limits
from messaging.api.events import text_size
from messaging.filters import EventFilter, apply_filters
from messaging.lib import wakeups
from messaging.lib.api.base import Endpoint
from messaging.lib.api.paging import first_rows
from messaging.lib.api.schema import documented
from messaging.lib.api.wire import to_json
from messaging.lib.errors import Refused
from messaging.lib.wakeups import Chunk
from messaging.models import Event
from messaging.selectors.event_sieve import Sieve
from messaging.selectors.events import event_rows, last_event_id, present_events

_KEEPALIVE_SECONDS = 15


class _Frame(TypedDict):
    id: str
    # An event, as JSON.
    data: NotRequired[str]


class Reader(NamedTuple):
    # The filters but for `after`, as a query string.
    query: str
    device_id: str | None
    has_token: bool


class EventStream(Endpoint):
    @documented("stream_events", answer=_Frame, filters=EventFilter, media_type="text/event-stream")
    def get(self, request: Request) -> HttpResponse:
        """The log as server-sent events. It starts after `Last-Event-ID`, else after `after`, else from now."""
        filters = request.query_params.copy()
        after = filters.pop("after", [""])[-1]
        if resumed_after := request.META.get("HTTP_LAST_EVENT_ID"):
            if not resumed_after.isascii() or not resumed_after.isdigit():
                raise Refused("bad_filter", "Last-Event-ID must be an event's id.")
            after = resumed_after
        wakeups.watch(request, wakeups.EVENTS)
        reader = Reader(filters.urlencode(), self.caller.device_id, has_token=request.user is None)
        head = last_event_id()
        chunk = _chunk(reader, after or str(head), head)
        seconds = 0 if chunk.has_more else _KEEPALIVE_SECONDS
        wakeups.hold(request, wakeups.Hold(seconds, batch_key=reader, resume_after=chunk.position, look=next_chunks))
        # A frame with an id alone keeps the connection alive, and tells a browser where to resume.
        body = chunk.body or b"id: %d\n\n" % chunk.position
        headers = {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"}
        return HttpResponse(body, content_type="text/event-stream", headers=headers)


def next_chunks(places: Collection[tuple[Reader, int]]) -> dict[tuple[Reader, int], Chunk]:
    """Streams with the same filters share their queries, and those whose filters cannot match need none."""
    # Nothing wakes a stream when a browser's login ends, so such a stream is authenticated for each chunk.
    places = [(reader, position) for reader, position in places if reader.has_token]
    head, sieve = last_event_id(), Sieve(reader.query for reader, _ in places)
    worth_running = {position: sieve.worth_running(position, head) for position in {after for _, after in places}}
    return {
        (reader, position): _chunk(reader, str(position), head)
        if reader.query in worth_running[position]
        else Chunk(b"", head)
        for reader, position in places
    }


def _chunk(reader: Reader, after: str, head: int) -> Chunk:
    filters = QueryDict(reader.query, mutable=True)
    filters["after"] = after
    events = apply_filters(EventFilter, filters, Event.objects.filter(id__lte=head))
    rows, has_more = first_rows(event_rows(events).order_by("id"), limits.PAGE_ROWS, text_size)
    frames = [b"id: %d\ndata: %s\n\n" % (one["id"], to_json(one)) for one in present_events(rows, reader.device_id)]
    return Chunk(b"".join(frames), rows[-1][0] if has_more else head, has_more)
