"""What a search asks for."""

import re
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from django.db.models import QuerySet

from hcom_cli.shared.text.terminal import safe_text
from messaging.callers import Caller
from messaging.filters import EventFilter
from messaging.lib.search_index import split_words, words_of
from messaging.models import Agent, Event, Exchange
from messaging.selectors.agents import agents_called
from messaging.selectors.projects import in_project
from messaging.selectors.transcripts import exchanges_visible_to

TYPES = ("message", "bundle", "transcript")
# A phone's keyboard types the curly ones.
_QUOTED = re.compile(r'["“„]([^"“”]*)["“”]')


@dataclass
class Query:
    caller: Caller
    text: str
    types: tuple[str, ...] = TYPES
    agent: str = ""
    thread: str = ""
    project: str = ""
    after: datetime | None = None
    before: datetime | None = None
    # Which of the terms the search of transcripts starts from.
    lead: int = 0

    @cached_property
    def words(self) -> list[str]:
        return words_of(self.text)

    @cached_property
    def phrases(self) -> list[list[str]]:
        return [words for quoted in _QUOTED.findall(self.text) if (words := split_words(quoted))][: len(self.words)]

    @cached_property
    def terms(self) -> list[list[str]]:
        """Each phrase, and each word outside one. The words of a term must be in one text."""
        return [*self.phrases, *([word] for word in words_of(_QUOTED.sub(" ", self.text)))]

    @cached_property
    def phrase_patterns(self) -> list[str]:
        return [r"[\W_]+".join(map(re.escape, phrase)) for phrase in self.phrases]

    def has_phrases_in(self, texts: list[str]) -> bool:
        """The indexes keep no positions, so only the texts can tell."""
        texts = [safe_text(text) for text in texts]
        patterns = (re.compile(rf"(?<![^\W_]){one}(?![^\W_])", re.IGNORECASE) for one in self.phrase_patterns)
        return all(any(map(pattern.search, texts)) for pattern in patterns)

    @cached_property
    def events(self) -> QuerySet[Event] | None:
        """Those that pass the filters, or None if that is all of them."""
        if not (self.agent or self.thread or self.project or self.after or self.before):
            return None
        events: QuerySet[Event] = Event.objects.all()
        for name, value in (("agent", self.agent and [self.agent]), ("since", self.after), ("until", self.before)):
            events = EventFilter.base_filters[name].filter(events, value) if value else events
        events = events.filter(in_project(self.project)) if self.project else events
        return events.filter(thread__name=self.thread) if self.thread else events

    @cached_property
    def exchanges(self) -> QuerySet[Exchange] | None:
        """Those that the caller may read and has asked for, or None if that is all of them."""
        if self.thread or "transcript" not in self.types:
            return Exchange.objects.none()
        if self.caller.is_staff and not (self.agent or self.project or self.after or self.before):
            return None
        exchanges = exchanges_visible_to(self.caller)
        if self.agent:
            exchanges = exchanges.filter(agent__in=agents_called(self.agent))
        if self.project:
            exchanges = exchanges.filter(agent__in=Agent.objects.filter(in_project(self.project)))
        exchanges = exchanges.filter(timestamp__gte=self.after) if self.after else exchanges
        return exchanges.filter(timestamp__lt=self.before) if self.before else exchanges
