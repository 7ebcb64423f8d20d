from django.http import HttpRequest, HttpResponse

from messaging.callers import Caller
from messaging.lib import wakeups
from messaging.lib.pages.base import page
from messaging.lib.pages.paging import number_in

# Times such as "5m ago" grow old even when nothing happens.
_LONGEST_QUIET_SECONDS = 30


@page
def changes(request: HttpRequest, caller: Caller) -> HttpResponse:
    """Server-sent events that tell a live page to fetch itself again: one at once, and one after each change."""
    wakeups.watch(request, wakeups.EVENTS, wakeups.DELIVERIES)
    if caller.is_staff and (agent_id := number_in(request.GET, "transcript")):
        wakeups.watch(request, wakeups.transcript_key(agent_id))
    wakeups.hold(request, wakeups.Hold(_LONGEST_QUIET_SECONDS, resume_after=0))
    return HttpResponse(b"data: look\n\n", content_type="text/event-stream", headers={"X-Accel-Buffering": "no"})
