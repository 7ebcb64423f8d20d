"""Searching whole exchanges, whose prompts and steps are indexed one by one, so that an upload indexes only itself.

A search walks the rows that hold its rarest term, the lead, and looks for the other terms in their exchanges. One row
stands for an exchange, so that it is found once: its prompt if that holds the lead, or else its last step that does.
"""

from collections.abc import Collection
from typing import Any, NamedTuple

from django.db.models import Max, Min
from django.urls import reverse

from hcomsite.search.query import Query
from hcomsite.search.source import Match, Place, Source, matches_of, owned
from messaging.callers import address
from messaging.lib.search_index import keys_holding, matching_keys
from messaging.limits import LARGEST_ID
from messaging.models import Exchange, Step
from messaging.search_indexes import PROMPTS, STEPS

_TERMS_COMPARED, _ROWS_COMPARED = 4, 100
_FACTS = {
    "exchange": "id",
    "timestamp": "timestamp",
    "name": "agent__name",
    "device": "agent__device",
    "position": "position",
}


class Holders(NamedTuple):
    """The rows of one exchange that hold one term."""

    prompt: bool
    steps: list[int]


def rarest_term(query: Query) -> int:
    """Of the longest few, the one whose latest matches are fewest or reach furthest back."""

    def frequency(place: int) -> tuple[int, list[int]]:
        keys = matching_keys(STEPS, query.terms[place], below=LARGEST_ID, limit=_ROWS_COMPARED)
        return len(keys), keys[-1:]

    longest = sorted(range(len(query.terms)), key=lambda place: -len("".join(query.terms[place])))
    return min(longest[:_TERMS_COMPARED], key=frequency) if len(longest) > 1 else 0


def holders_in(query: Query, exchanges: Collection[int]) -> dict[int, list[Holders]]:
    """For those of the exchanges that hold every term, where each term is."""
    exchange_of = dict(Step.objects.filter(exchange__in=exchanges).values_list("id", "exchange"))
    found: dict[int, list[Holders]] = {exchange: [] for exchange in exchanges}
    for term in query.terms:
        prompts = keys_holding(PROMPTS, term, found)
        holders = {exchange: Holders(exchange in prompts, []) for exchange in found}
        for step in sorted(keys_holding(STEPS, term, [key for key, one in exchange_of.items() if one in found])):
            holders[exchange_of[step]].steps.append(step)
        found = {exchange: [*found[exchange], one] for exchange, one in holders.items() if one.prompt or one.steps}
    return found


class _Exchanges(Source):
    type = "transcript"

    def span(self, query: Query, below: int) -> tuple[int, int]:
        if query.exchanges is None:
            return 0, below
        if not (query.after or query.before):
            return 0, below if query.exchanges.exists() else 0
        ends = query.exchanges.aggregate(low=Min("pk"), high=Max("pk"))
        return self._span_of(query, ends["low"], ends["high"], below) if ends["low"] else (0, 0)

    def _span_of(self, query: Query, first: int, last: int, below: int) -> tuple[int, int]:
        return first, min(below, last + 1)

    def keys(self, query: Query, below: int, limit: int) -> list[int]:
        return matching_keys(self.index, query.terms[query.lead], below=below, limit=limit)

    def confirmed(self, query: Query, candidates: list[Match]) -> list[Match]:
        found = holders_in(query, [match.facts["exchange"] for match in candidates])
        for match in candidates:
            match.facts["holders"] = found.get(match.facts["exchange"])
        return [match for match in candidates if match.facts["holders"] and self._stands_for_it(query, match)]

    def _stands_for_it(self, query: Query, match: Match) -> bool:
        return True

    def texts(self, query: Query, matches: list[Match]) -> dict[int, list[str]]:
        steps = {match.key: _steps_to_read(query, match.facts["holders"]) for match in matches}
        in_prompt = [one.facts["exchange"] for one in matches if any(term.prompt for term in one.facts["holders"])]
        prompts = dict(Exchange.objects.filter(pk__in=in_prompt).values_list("pk", "prompt"))
        rows = Step.objects.filter(pk__in=[key for keys in steps.values() for key in keys])
        texts = {key: "\n".join(filter(None, parts)) for key, *parts in rows.values_list("pk", *STEPS.columns)}
        return {
            match.key: [prompts.get(match.facts["exchange"], ""), *(texts.get(key, "") for key in steps[match.key])]
            for match in matches
        }

    def place(self, query: Query, match: Match, texts: list[str]) -> Place:
        agent = address(match.facts["name"], match.facts["device"], query.caller.device_id)
        return Place(reverse("transcript", args=[agent, match.facts["position"]]), {})


def _steps_to_read(query: Query, holders: list[Holders]) -> list[int]:
    """One step shows a word. A phrase may be in any that has its words."""
    counts = (None if place < len(query.phrases) else int(not one.prompt) for place, one in enumerate(holders))
    return sorted({step for one, count in zip(holders, counts, strict=True) for step in one.steps[:count]})


class Prompts(_Exchanges):
    index = PROMPTS

    def candidates(self, query: Query, keys: list[int]) -> list[Match]:
        return matches_of(owned(Exchange.objects.filter(pk__in=keys), query.exchanges, "pk"), "pk", _FACTS)


class Steps(_Exchanges):
    index = STEPS

    def _span_of(self, query: Query, first: int, last: int, below: int) -> tuple[int, int]:
        ends: dict[str, Any] = Step.objects.filter(exchange__gte=first, exchange__lte=last).aggregate(
            low=Min("pk"), high=Max("pk")
        )
        return (ends["low"], min(below, ends["high"] + 1)) if ends["low"] else (0, 0)

    def candidates(self, query: Query, keys: list[int]) -> list[Match]:
        steps = owned(Step.objects.filter(pk__in=keys), query.exchanges, "exchange")
        last = steps.values("exchange").annotate(last=Max("pk")).values_list("last", flat=True)
        facts = {fact: f"exchange__{lookup}" for fact, lookup in _FACTS.items()}
        return matches_of(Step.objects.filter(pk__in=list(last)), "pk", facts)

    def _stands_for_it(self, query: Query, match: Match) -> bool:
        lead: Holders = match.facts["holders"][query.lead]
        return not lead.prompt and lead.steps[-1] == match.key
