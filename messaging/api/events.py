from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any

from django.db.models import QuerySet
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
from messaging.models import Event
from messaging.selectors.events import event_rows, present_events
from messaging.selectors.messages import EventRow


def wait_field() -> serializers.FloatField:
    return serializers.FloatField(
        default=0,
        min_value=0,
        max_value=limits.LONGEST_WAIT_SECONDS,
        help_text="If there is nothing yet, the seconds to wait for something.",
    )


class WaitingPageQuery(PageQuery):
    wait = wait_field()


def text_size(row: Sequence[Any]) -> int:
    return len(EventRow(*row).text or "")


def page_of_events(request: Request, events: QuerySet[Event], query: dict[str, Any]) -> Page:
    return paginate(request, event_rows(events), query, key_of=itemgetter(0), size_of=text_size)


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
