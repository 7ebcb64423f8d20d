"""The `after` and `before` of a search."""

from datetime import UTC, datetime, timedelta

from messaging.lib.errors import Refused
from messaging.models import Event


def moment_of(name: str, typed: str) -> datetime | None:
    """An ISO 8601 date or time, or an event's id, which stands for that event's time. None bounds nothing."""
    if typed.isascii() and typed.isdecimal() and len(typed) <= 18:
        times = Event.objects.values_list("timestamp", flat=True)
        if name == "before":
            return times.filter(pk__gte=typed).order_by("pk").first()
        when = times.filter(pk__lte=typed).order_by("-pk").first()
        return when + timedelta(microseconds=1) if when else None
    try:
        when = datetime.fromisoformat(typed)
        if 1970 <= when.year <= 9000:
            return when if when.tzinfo else when.replace(tzinfo=UTC)
    except ValueError:
        pass
    raise Refused("bad_filter", f"{name}: Give an event's id, or a date or time such as 2026-03-01T09:00Z.")
