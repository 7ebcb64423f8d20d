"""The parts of a transcript that one page shows."""

from collections.abc import Collection
from typing import NamedTuple

from django.db.models import Q

from hcom_cli.shared.wire.transcripts import ExchangeJSON
from messaging.callers import Caller
from messaging.lib.errors import Refused
from messaging.models import Agent, Exchange
from messaging.selectors.transcripts import present_exchanges, transcript_of


class FoundExchange(NamedTuple):
    id: int
    exchange: ExchangeJSON
    earlier: Exchange | None
    later: Exchange | None


def exchange_summaries(caller: Caller, agent: Agent, positions: Collection[int]) -> list[ExchangeJSON]:
    """Newest first."""
    rows = transcript_of(caller, agent).filter(position__in=positions).order_by("-position")
    return present_exchanges(rows, "normal", with_ending=True)


def find_exchange(caller: Caller, agent: Agent, position: int) -> FoundExchange:
    """An exchange in full detail, and its neighbours."""
    near = transcript_of(caller, agent).filter(position__gte=position - 1, position__lte=position + 1)
    rows = {row.position: row for row in near}
    if position not in rows:
        raise Refused("unknown_exchange", f"{agent.name} has no exchange {position}.", status=404)
    [exchange] = present_exchanges([rows[position]])
    return FoundExchange(rows[position].pk, exchange, rows.get(position - 1), rows.get(position + 1))


def latest_steps(caller: Caller, agent: Agent, count: int) -> tuple[ExchangeJSON | None, int]:
    """The last exchange with only its last steps, at least `count` of them, and how many came before.

    Steps drop off `count` at a time, so that those on a live page keep their places in between.
    """
    if not (last := transcript_of(caller, agent).order_by("-position").first()):
        return None, 0
    ids = sorted(last.steps.values_list("id", flat=True))
    skipped = max(len(ids) // count - 1, 0) * count
    [exchange] = present_exchanges([last], only=Q(id__gte=ids[skipped]) if skipped else None)
    return exchange, skipped
