"""Where transcripts hold a message: in the call that sent it, and in what its readers were shown."""

from typing import Any

from django.db.models import Q, QuerySet

from bundles.models import Content
from hcomsite.moderation.scanning import Table, table_of
from messaging.models import Agent, Event, EventType, Exchange, Message, Step
from messaging.redaction.leak import Leak
from messaging.secrets.values import holds_noise

_SHORTEST_DISTINCTIVE = 64
_SENDS = r"hcom.*(send|reply|handoff)"


def is_distinctive(leak: Leak) -> bool:
    """Whether the text can only be a copy of its message. "make test" and "Thanks!" turn up in unrelated work."""
    return len(leak.bare) >= _SHORTEST_DISTINCTIVE or holds_noise(leak.exact)


def copies_of(message: Message, leak: Leak, agents: QuerySet[Agent]) -> list[Table]:
    """`agents` are its sender and its readers."""
    exchanges = Exchange.objects.filter(agent__in=agents)
    statuses = Event.objects.filter(type=EventType.STATUS, actor__in=agents.values("name"), agent__in=agents)
    if not is_distinctive(leak):
        exchanges = Exchange.objects.filter(pk__in=_exchanges_that_carried(message, exchanges))
        statuses = statuses.filter(Q(exchange__in=exchanges) | Q(exchange=None, detail__regex=_SENDS))
        agents = agents.filter(status_detail__regex=_SENDS)
    return [
        table_of(exchanges),
        table_of(Step.objects.filter(exchange__in=exchanges)),
        table_of(statuses, "detail"),
        table_of(agents, "status_detail"),
        table_of(Content.objects.filter(pk__in=exchanges.values("frozen_copies__content"))),
    ]


def _exchanges_that_carried(message: Message, exchanges: QuerySet[Exchange]) -> list[Any]:
    """Those that show its number, and those with a send whose output does not say which message it made."""
    number = rf"(#|event_id\W+){message.event_id}([^0-9]|$)"
    sends = Q(command__regex=_SENDS) | Q(tool__regex=_SENDS)
    may_have_sent_it = sends & Q(exchange__agent=message.event.agent_id) & ~Q(output__regex=r"(#|event_id\W+)[0-9]")
    steps = Step.objects.filter(
        Q(text__regex=number) | Q(output__regex=number) | may_have_sent_it, exchange__in=exchanges
    )
    return list(
        exchanges.filter(Q(prompt__regex=number) | Q(pk__in=steps.values("exchange"))).values_list("pk", flat=True)
    )
