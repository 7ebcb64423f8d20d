"""The reader of the log that tells subscribers of matching events."""

from collections import defaultdict
from itertools import groupby
from typing import Any, NamedTuple

from django.db.models import Count, Max, QuerySet, Value

from messaging.callers import address
from messaging.lib.statements import Prepared
from messaging.lib.transactions import writing
from messaging.models import ActorKind, Event, EventType, Subscription
from messaging.selectors.event_sieve import Sieve
from messaging.services.log_readers import EVENTS_PER_READ, LogReader
from messaging.services.posting import post_notice
from messaging.services.subscriptions import events_matching

_EVENTS_PER_NOTICE = 10
_NOTICES_PER_TRANSACTION = 50


class _Subscriber(NamedTuple):
    subscription_id: str
    agent_id: int
    device_id: str
    once: bool
    heard_until: int


class _Notice(NamedTuple):
    to: _Subscriber
    events: list[Event]


@Prepared
def _subscriptions_stamp() -> QuerySet[Subscription, Any]:
    """One row, which changes when a subscription is made or ended."""
    whole_table = Subscription.objects.annotate(group=Value(1)).values("group")
    return whole_table.annotate(count=Count("*"), newest=Max("created_at")).values_list("count", "newest")


class SubscriptionReader(LogReader):
    name = "subscriptions"

    def __init__(self) -> None:
        super().__init__()
        self._stamp: Any = None
        self._subscribers: dict[str, list[_Subscriber]] = {}
        self._sieve, self._all_heard_until = Sieve([]), 0

    def read(self, after: int, head: int) -> int:
        self._load_subscriptions()
        if not self._subscribers:
            return head
        after = max(after, self._all_heard_until)
        last = min(head, after + EVENTS_PER_READ)
        if queries := self._sieve.worth_running(after, last):
            # Notices are from the system, so none sets off another.
            events = Event.objects.filter(id__gt=after, id__lte=last).exclude(actor_kind=ActorKind.SYSTEM).in_bulk()
            notices = [notice for query in queries if events for notice in self._notices_for(query, events)]
            notices.sort(key=lambda notice: notice.events[-1].pk)
            for start in range(0, len(notices), _NOTICES_PER_TRANSACTION):
                _post(notices[start : start + _NOTICES_PER_TRANSACTION])
        return last

    def _load_subscriptions(self) -> None:
        if (stamp := _subscriptions_stamp.rows()) == self._stamp:
            return
        subscribers = defaultdict(list)
        rows = Subscription.objects.values_list("query", "id", "agent", "agent__device", "once", "heard_until")
        for query, *fields in rows:
            subscribers[query].append(_Subscriber._make(fields))
        self._all_heard_until = min((to.heard_until for same in subscribers.values() for to in same), default=0)
        self._sieve, self._subscribers, self._stamp = Sieve(subscribers), subscribers, stamp

    def _notices_for(self, query: str, events: dict[int, Event]) -> list[_Notice]:
        ids = events_matching(query).filter(id__in=events).order_by("id").values_list("id", flat=True)
        matches, notices = [events[pk] for pk in ids], []
        for to in self._subscribers[query]:
            news = [event for event in matches if event.pk > to.heard_until and event.agent_id != to.agent_id]
            # An upload can hold thousands of commands and edits, so those that follow one another share a notice.
            runs = groupby(news, lambda event: (event.agent_id, None if event.exchange_id else event.pk))
            notices += [_Notice(to, list(run)) for _, run in runs][: 1 if to.once else None]
        return notices


def _post(notices: list[_Notice]) -> None:
    with writing():
        subscriptions = Subscription.objects.filter(pk__in={notice.to.subscription_id for notice in notices})
        heard_until = dict(subscriptions.values_list("id", "heard_until"))
        for to, events in notices:
            if to.subscription_id not in heard_until:
                continue
            if news := [event for event in events if event.pk > heard_until[to.subscription_id]]:
                post_notice([to.agent_id], _text(to, news))
                subscription = Subscription.objects.filter(pk=to.subscription_id)
                if to.once:
                    subscription.delete()
                else:
                    subscription.update(heard_until=news[-1].pk)


def _text(to: _Subscriber, events: list[Event]) -> str:
    shown = events[: 1 if to.once else _EVENTS_PER_NOTICE]
    lines = [_describe(event, to.device_id) for event in shown]
    if not to.once and len(events) > len(shown):
        lines.append(f"and {len(events) - len(shown)} more, up to #{events[-1].pk}")
    return "\n".join(f"[{to.subscription_id}] {line}" for line in lines)


def _describe(event: Event, seen_from: str) -> str:
    """Quotes no one's text: a copy in a notice would outlive a redaction, and would seem to come from the system."""
    who = address(event.actor, event.device_id, seen_from) if event.actor_kind == ActorKind.AGENT else event.actor
    if event.type in (EventType.MESSAGE, EventType.BUNDLE):
        what = f"{event.type} from {who}"
    elif event.type == EventType.LIFE:
        what = f"{who} {event.status}"
    elif event.is_edit:
        what = f"{who} edited {event.file_name!r}"
    else:
        what = f"{who} ran a command" if event.exchange_id else f"{who} is {event.status}"
    return f"#{event.pk} {what}. Read it: hcom events --id {event.pk}"
