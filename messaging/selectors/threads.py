from datetime import datetime
from typing import TypedDict

from django.db.models import QuerySet

from messaging.callers import address
from messaging.errors import Refused
from messaging.models import Thread


class ThreadJSON(TypedDict):
    name: str
    members: list[str]
    locked: bool
    message_count: int
    last_event_id: int
    last_message_at: datetime


def threads_to_present() -> QuerySet[Thread]:
    return Thread.objects.prefetch_related("members")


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
