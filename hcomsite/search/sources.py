"""What can be searched: for each kind of row, its index, who may read it and how a match is shown."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, Model, OuterRef, QuerySet

from bundles.models import Bundle
from bundles.search_indexes import BUNDLES
from messaging.callers import Caller
from messaging.filters import EventFilter
from messaging.lib.search_index import Index
from messaging.models import Agent, Event, Exchange, Message, Step
from messaging.search_indexes import MESSAGES, PROMPTS, STEPS
from messaging.selectors.agents import agents_called
from messaging.selectors.projects import in_project
from messaging.selectors.transcripts import exchanges_visible_to


@dataclass(frozen=True)
class Source:
    model: type[Model]
    index: Index
    type: str
    # The lookup of the event or exchange that a row belongs to, and of each fact that a match shows.
    owner: str
    facts: dict[str, str]
    # The owners that a caller may read and has asked for, or None if that is all of them.
    owners: Callable[[Caller, str, str, str], QuerySet[Any] | None]

    def rows(self, keys: list[int], owners: QuerySet[Any] | None) -> QuerySet[Any]:
        rows = self.model._default_manager.filter(**{f"{self.index.key}__in": keys}).order_by(f"-{self.index.key}")
        # A subquery for each row, so that the database starts from the matches and not from an agent's whole history.
        return rows if owners is None else rows.filter(Exists(owners.filter(pk=OuterRef(self.owner))))

    def worth_reading_below(self, key: int, owners: QuerySet[Any]) -> int:
        """Skips the matches that are newer than all that a thread or an agent has. 0 if it has nothing more."""
        if owners.model is not Event:
            return key if owners.exists() else 0
        newest = owners.filter(pk__lt=key).order_by("-pk").values_list("pk", flat=True).first()
        return newest + 1 if newest else 0


def _events(caller: Caller, agent: str, thread: str, project: str) -> QuerySet[Event] | None:
    events = EventFilter.base_filters["agent"].filter(Event.objects.all(), [agent] if agent else [])
    events = events.filter(in_project(project)) if project else events
    return events.filter(thread__name=thread) if thread else events if agent or project else None


def _exchanges(caller: Caller, agent: str, thread: str, project: str) -> QuerySet[Exchange] | None:
    if thread:
        return Exchange.objects.none()
    exchanges = exchanges_visible_to(caller)
    if agent:
        exchanges = exchanges.filter(agent__in=agents_called(agent))
    if project:
        exchanges = exchanges.filter(agent__in=Agent.objects.filter(in_project(project)))
    return None if caller.is_staff and not agent and not project else exchanges


_EVENT_FACTS = {
    "event_id": "event_id",
    "timestamp": "event__timestamp",
    "name": "event__actor",
    "kind": "event__actor_kind",
    "device": "event__device",
}
_EXCHANGE_FACTS = {"timestamp": "timestamp", "name": "agent__name", "device": "agent__device", "position": "position"}

SOURCES = (
    Source(Message, MESSAGES, "message", "event", {**_EVENT_FACTS, "thread": "event__thread__name"}, _events),
    Source(Bundle, BUNDLES, "bundle", "event", {**_EVENT_FACTS, "bundle_id": "id", "title": "title"}, _events),
    Source(Exchange, PROMPTS, "transcript", "pk", _EXCHANGE_FACTS, _exchanges),
    Source(
        Step,
        STEPS,
        "transcript",
        "exchange",
        {fact: f"exchange__{lookup}" for fact, lookup in _EXCHANGE_FACTS.items()},
        _exchanges,
    ),
)
TYPES = ("message", "bundle", "transcript")
