"""The filters of every list. The API, the pages and subscriptions share them."""

import re
from collections.abc import Callable, Collection
from datetime import UTC, datetime
from functools import reduce
from operator import or_
from typing import Any, TypeVar

import django_filters as filters
from django import forms
from django.db.models import Q, QuerySet
from django.http import QueryDict

from messaging import limits
from messaging.callers import BIGBOSS
from messaging.lib.errors import Refused
from messaging.lib.id_filters import IdColumn, few_ids, id_in
from messaging.lib.parameters import refuse_unknown_parameters
from messaging.models import Delivery, Event, EventType, Intent, Status, Thread
from messaging.selectors.agents import agents_called, written_by
from messaging.selectors.events import last_event_id
from messaging.selectors.projects import in_project

Rows = TypeVar("Rows", bound=QuerySet[Any, Any])
_MOST_REPEATS = 50
_LIFE_ACTIONS = ("started", "stopped", "asked", "approved", "denied", "withdrawn")


def apply_filters(
    filterset: type[filters.FilterSet], query: QueryDict, rows: Rows, ignore: Collection[str] = ()
) -> Rows:
    """Narrow `rows`. An unknown filter or a bad value is refused; `ignore` names the other parameters."""
    known = filterset.base_filters
    refuse_unknown_parameters(query, known, ignore=ignore)
    # A FilterSet copies every filter and builds a form for each request, which takes longer than the query.
    for name in query.keys() & known.keys():
        field = known[name].field
        try:
            value = field.clean(field.widget.value_from_datadict(query, {}, name))
        except forms.ValidationError as error:
            raise Refused("bad_filter", f"{name}: {' '.join(error.messages)}") from None
        rows = known[name].filter(rows, value)
    return rows


class _RepeatedField(forms.Field):
    widget = forms.MultipleHiddenInput

    def __init__(self, *, allowed: Collection[str] = (), **options: Any) -> None:
        super().__init__(**options)
        self.allowed = allowed

    def to_python(self, value: Any) -> list[str]:
        values = [text for item in value if (text := forms.CharField(required=False, max_length=1000).clean(item))]
        if len(values) > _MOST_REPEATS:
            raise forms.ValidationError(f"Give at most {_MOST_REPEATS} values.")
        if self.allowed:
            values = [item.lower() for item in values]
            if any(item not in self.allowed for item in values):
                raise forms.ValidationError(f"Choose from {', '.join(self.allowed)}.")
        return values


class AnyOf(filters.Filter):  # type: ignore[misc]
    """May be repeated; a row passes if it meets the condition for one of the values."""

    field_class = _RepeatedField

    def __init__(self, condition: Callable[[str], Q], **options: Any) -> None:
        super().__init__(**options)
        self.condition = condition

    def filter(self, qs: Rows, value: list[str]) -> Rows:
        return qs.filter(reduce(or_, map(self.condition, value))) if value else qs


class _Involving(AnyOf):
    def filter(self, qs: Rows, value: list[str]) -> Rows:
        # The conditions gather ids one after another. Unbounded, a later one could show event 8 while 7 is missed.
        return super().filter(qs.filter(pk__lte=last_event_id()), value) if value else qs


class IdFilter(filters.Filter):  # type: ignore[misc]
    field_class = forms.IntegerField

    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=limits.LARGEST_ID, **options)


class _TimeFilter(filters.IsoDateTimeFilter):  # type: ignore[misc]
    def filter(self, qs: Rows, value: datetime | None) -> Rows:
        if value and not 1970 <= value.year <= 9000:
            raise Refused("bad_filter", f"The year {value.year} is out of range.")
        if not value:
            return qs
        # Times are not in the order of ids, since a transcript's events keep their own.
        within = Q(**{f"timestamp__{self.lookup_expr}": value.astimezone(UTC)})
        ids = few_ids(IdColumn(Event.objects.filter(within)))
        return qs.filter(within if ids is None else Q(pk__in=ids))


def _by(typed: str) -> Q:
    return written_by(typed, "actor", "device")


def _received(typed: str) -> IdColumn:
    recipient = Q(agent=None) if typed.removeprefix("@").lower() == BIGBOSS else Q(agent__in=agents_called(typed))
    return IdColumn(Delivery.objects.filter(recipient), "message_id")


def _sent(typed: str) -> IdColumn:
    return IdColumn(Event.objects.filter(_by(typed), type=EventType.MESSAGE))


def _has_member(typed: str) -> Q:
    return id_in(IdColumn(Thread.members.through.objects.filter(agent__in=agents_called(typed)), "thread_id"))


def _edited(path: str) -> Q:
    if "*" in path or "?" in path:
        # Matched piece by piece, because a regular expression with many stars can take exponential time.
        first, *middle, last = re.split(r"[*?]+", path)
        return Q(*[Q(detail__contains=piece) for piece in (first, *middle)], is_edit=True, detail__endswith=last)
    path = path.removeprefix("./")
    return Q(is_edit=True, file_name=path.rpartition("/")[2]) & (Q(detail=path) | Q(detail__endswith=f"/{path}"))


def _context(context: str) -> Q:
    return Q(context__startswith=context[:-1]) if context.endswith("*") else Q(context=context)


class EventFilter(filters.FilterSet):  # type: ignore[misc]
    id = IdFilter(field_name="id")
    after = IdFilter(field_name="id", lookup_expr="gt", help_text="Events with a higher id.")
    before = IdFilter(field_name="id", lookup_expr="lt", help_text="Events with a lower id.")
    since = _TimeFilter(field_name="timestamp", lookup_expr="gte", help_text="An ISO 8601 time.")
    until = _TimeFilter(field_name="timestamp", lookup_expr="lt", help_text="An ISO 8601 time.")
    type = AnyOf(lambda type: Q(type=type), allowed=EventType.values)
    agent = AnyOf(_by, help_text="Who did it: a name, or name:DEVICE.")
    thread = AnyOf(lambda name: Q(thread__name=name))
    project = AnyOf(in_project)
    intent = AnyOf(lambda intent: Q(message__intent=intent), allowed=Intent.values)
    reply_to = IdFilter(field_name="message__reply_to", help_text="Replies to this message.")
    mention = _Involving(
        lambda name: id_in(_received(name), in_id_order=True), help_text="Messages to this agent, or to bigboss."
    )
    participant = _Involving(
        lambda name: id_in(_received(name), _sent(name), in_id_order=True),
        help_text="Messages from or to this agent.",
    )
    status = AnyOf(lambda status: Q(status=status), allowed=Status.values)
    action = AnyOf(lambda action: Q(status=action), allowed=_LIFE_ACTIONS, help_text="Of a life event.")
    context = AnyOf(_context, help_text="Of a status event, such as tool:Bash or tool:*.")
    cmd = AnyOf(
        lambda text: Q(type=EventType.STATUS, is_edit=False, detail__contains=text), help_text="Part of a command."
    )
    file = AnyOf(_edited, help_text="An edited file: the end of its path, or a pattern with *.")


EventFilter.base_filters["from"] = AnyOf(lambda name: _by(name) & Q(type=EventType.MESSAGE), help_text="The sender.")


class MessageFilter(filters.FilterSet):  # type: ignore[misc]
    """The event filters that apply to messages."""


MessageFilter.base_filters = {
    name: EventFilter.base_filters[name]
    for name in (
        "after",
        "before",
        "since",
        "until",
        "from",
        "mention",
        "participant",
        "thread",
        "intent",
        "reply_to",
        "project",
    )
}


class AgentFilter(filters.FilterSet):  # type: ignore[misc]
    status = AnyOf(lambda status: Q(status=status), allowed=Status.values, help_text="By default, all but stopped.")
    tag = AnyOf(lambda tag: Q(name__startswith=f"{tag.lower().removesuffix('-')}-"))
    device = AnyOf(lambda device_id: Q(device=device_id.upper()))
    project = AnyOf(in_project)
    worker = AnyOf(lambda value: Q(is_worker=value == "true"), allowed=("true", "false"))
    spawned_by = AnyOf(lambda name: Q(spawned_by__in=agents_called(name)), help_text="A name, or name:DEVICE.")


class ThreadFilter(filters.FilterSet):  # type: ignore[misc]
    member = AnyOf(_has_member)
