from collections.abc import Collection

from django.db.models import QuerySet

from hcom_cli.shared.wire.messages import ThreadJSON
from messaging.callers import address
from messaging.lib.errors import Refused
from messaging.models import Thread


def threads_to_present() -> QuerySet[Thread]:
    return Thread.objects.prefetch_related("members")


def recent_threads(count: int) -> list[Thread]:
    return list(Thread.objects.order_by("-last_event_id")[:count])


def threads_ending_with(event_ids: Collection[int]) -> list[Thread]:
    """The threads whose last message is one of these, the most recently active first."""
    return list(Thread.objects.filter(last_event_id__in=event_ids).order_by("-last_event_id"))


def find_thread(name: str) -> Thread:
    if "\0" not in name and (thread := threads_to_present().filter(name=name).first()):
        return thread
    raise Refused("unknown_thread", f"There is no thread {name[:80]!r}.", status=404)


def present_thread(thread: Thread, seen_from: str | None) -> ThreadJSON:
    return {
        "name": thread.name,
        "members": sorted(address(agent.name, agent.device_id, seen_from) for agent in thread.members.all()),
        "locked": thread.locked,
        "message_count": thread.message_count,
        "last_event_id": thread.last_event_id,
        "last_message_at": thread.last_message_at,
    }
