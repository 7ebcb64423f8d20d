"""The loops that the brake has paused."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Count, Max, QuerySet

from messaging.callers import Caller, address
from messaging.models import Agent, Delivery

_MOST_NAMED = 5


class PausedLoop(NamedTuple):
    chain: int
    names: str
    # The address of an agent for whom its mail waits.
    agent: str
    waiting: int
    last_event_id: int


def paused_mail() -> QuerySet[Delivery]:
    return Delivery.objects.filter(paused=True, queued=True)


def agents_in_chain(chain: int) -> QuerySet[Agent]:
    senders = Delivery.objects.filter(chain=chain).values("message__event__agent")
    return Agent.objects.filter(pk__in=senders).order_by("name")


def names_text(names: Sequence[str]) -> str:
    *first, last = names if len(names) <= _MOST_NAMED else [*names[:_MOST_NAMED], f"{len(names) - _MOST_NAMED} more"]
    return f"{', '.join(first)} and {last}" if first else last


def paused_loops(caller: Caller, count: int) -> list[PausedLoop]:
    """The oldest first. Mail for a stopped agent needs nobody."""
    by_chain = paused_mail().filter(agent__stopped_at=None).values_list("chain")
    rows = by_chain.annotate(waiting=Count("message", distinct=True), last=Max("message")).order_by("chain")
    loops = []
    for chain, waiting, last in rows[:count]:
        recipient = Agent.objects.filter(pk__in=paused_mail().filter(chain=chain).values("agent")).first()
        names = names_text([address(one.name, one.device_id, caller.device_id) for one in agents_in_chain(chain)])
        loops.append(PausedLoop(chain, names, str(recipient), waiting, last))
    return loops
