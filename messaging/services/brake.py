"""The brake on agents that answer each other for ever.

An agent's message is one hop further than the agents' mail that it was last shown, and in the same chain. A chain is
known by the id of its first message. Paused mail stays queued: only those who ask with the brake on do not get it.
"""

from collections.abc import Collection, Sequence
from typing import Any

from django.conf import settings
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.sql import UpdateQuery
from django.utils import timezone

from messaging.callers import SYSTEM, Author, Caller, address
from messaging.lib.statements import Prepared, update
from messaging.lib.transactions import writing
from messaging.lib.wakeups import DELIVERIES, inbox_key, wake_on_commit
from messaging.models import Agent, Delivery, Event, Message
from messaging.selectors.agents import find_agent
from messaging.selectors.paused import agents_in_chain, names_text, paused_mail
from messaging.services.posting import post_message
from messaging.targets import Recipient

# The context of the event that tells the people.
LOOP_PAUSED = "loop_paused"
# A task, a report, thanks and a last word give an agent two turns.
_TURNS_OF_A_LOOP = 3


def engage_brake(agent: Agent) -> bool:
    """The agent's mail is shown to it unasked, so from now on it can be paused. Returns whether the brake is on."""
    if not agent.has_brake:
        with writing():
            Agent.objects.filter(pk=agent.pk).update(has_brake=True)
    return bool(settings.HCOM_MAX_HOPS)


@Prepared
def _furthest_unread(agent_id: Any, event_ids: Any) -> QuerySet[Delivery, Any]:
    unread = Delivery.objects.filter(agent=agent_id, message__in=event_ids, queued=True, chain__isnull=False)
    return unread.order_by("-hops", "-message_id").values_list("hops", "chain")[:1]


@Prepared
def _set_count(agent_id: Any, hops: Any, chain: Any) -> UpdateQuery:
    return update(Agent.objects.filter(pk=agent_id), hops=hops, chain=chain)


def count_shown(agent: Agent, event_ids: Sequence[int]) -> None:
    """Call inside `writing()`, while the mail is still queued, so that a repeated receipt changes nothing."""
    for hops, chain in _furthest_unread.rows(agent.pk, list(event_ids)):
        _set_count.run(agent.pk, hops, chain)


@Prepared
def _counts(agent_id: Any) -> QuerySet[Agent, Any]:
    unread = Delivery.objects.filter(agent=OuterRef("pk"), queued=True, paused=False, chain__isnull=False)
    newest = [Subquery(unread.order_by("-message_id").values(column)[:1]) for column in ("hops", "chain")]
    return Agent.objects.filter(pk=agent_id).values_list("hops", "chain", *newest)


def refresh_count(sender: Agent) -> None:
    """Call inside `writing()`, before its message is stored: a receipt or a release may have come since it was read.

    Workers and Gemini CLI can answer mail before its receipt is sent, so that mail counts too. Left to the receipts,
    their loop would be three chains, each growing at a third of its speed.
    """
    for hops, chain, unread_hops, unread_chain in _counts.rows(sender.pk) if sender.has_brake else ():
        sender.hops, sender.chain = (unread_hops, unread_chain) if (unread_hops or 0) > hops else (hops, chain)


def pause_if_looping(sender: Agent, event: Event, recipients: Sequence[Recipient]) -> set[int]:
    """Call inside `writing()`, once the message is stored. Returns the ids of the agents for whom it is paused."""
    held = {one.id for one in recipients if one.has_brake}
    if not (held and sender.chain and 0 < settings.HCOM_MAX_HOPS <= sender.hops + 1):
        return set()
    was_paused = Delivery.objects.filter(chain=sender.chain, paused=True).exists()
    if not was_paused and not _goes_round(sender, [one.id for one in recipients]):
        return set()
    # Two agents can keep several chains going at once, which to a person are one loop.
    is_news = not was_paused and not paused_mail().filter(agent__in=[sender.pk, *held]).exists()
    Delivery.objects.filter(message=event.pk, agent__in=held).update(paused=True)
    if is_news:
        _tell_people(sender, sender.chain, event)
    return held


def _goes_round(sender: Agent, recipient_ids: list[int]) -> bool:
    """A lead who asks fifty agents one after another makes a long chain too, but comes back to none of them."""
    # Under a low limit, a ring of three has had fewer turns by the time that it is reached.
    enough = min(_TURNS_OF_A_LOOP, settings.HCOM_MAX_HOPS // 3)
    copies = Delivery.objects.filter(chain=sender.chain).values_list("message__event__agent")
    turns: dict[int, int] = dict(copies.annotate(Count("hops", distinct=True)))
    return min(turns.get(sender.pk, 0), max(turns.get(pk, 0) for pk in recipient_ids)) >= enough


def _tell_people(sender: Agent, chain: int, event: Event) -> None:
    names = names_text([address(one.name, one.device_id, sender.device_id) for one in agents_in_chain(chain)])
    text = (
        f"A loop of {names} is paused at #{event.pk}, after {sender.hops + 1} hops with no word from a person and no "
        f"edit. Its mail is kept. To let it go on, write to one of them, or run `hcom release {sender}`."
    )
    notice = post_message(SYSTEM, Message(text=text), [None], context=LOOP_PAUSED, project_id=sender.project_id)
    Delivery.objects.filter(message=notice.pk).update(chain=chain)


def is_persons_word(caller: Caller, author: Author, alias: str | None) -> bool:
    """Not a script's: that signs with --from, or does not say which user runs it."""
    return author.speaks_for_people or (caller.is_person and alias is None and bool(caller.os_user))


@Prepared
def _counting(agent_ids: Any) -> QuerySet[Agent, Any]:
    has_paused_mail = Exists(paused_mail().filter(agent=OuterRef("pk")))
    return Agent.objects.filter(Q(chain__isnull=False) | has_paused_mail, pk__in=agent_ids).values_list("id")


def hear_person(agent_ids: Sequence[int]) -> int:
    """A person has prompted these agents, or written to them. Returns how much mail that releases."""
    with writing():
        if not (counting := [pk for (pk,) in _counting.rows(list(agent_ids))]):
            return 0
        # An agent that only overhears a loop's broadcasts is no part of it.
        addressed = paused_mail().filter(agent__in=counting, message__is_broadcast=False)
        return _start_again(counting, _chains_of(addressed))


def note_edit(agent: Agent) -> None:
    """Call inside `writing()`."""
    _start_again([agent.pk], set())


def release(caller: Caller, name: str) -> int:
    """Let every paused loop that the agent has a part in go on. Returns how much mail that releases."""
    caller.check_is_person("release a paused loop")
    with writing():
        agent = find_agent(caller, name)
        return _start_again([agent.pk], _chains_of(paused_mail().filter(agent=agent)))


def _start_again(agent_ids: Collection[int], chains: set[int]) -> int:
    """Ends those chains, and the ones that the agents have spoken in.

    To clear the agents' own counts would not do. News of an edit comes a moment late, when the next message may have
    left, and the answer to that would bring the old count back.
    """
    agents = Agent.objects.filter(pk__in=agent_ids)
    current = _chains_of(agents) | _chains_of(paused_mail())
    chains = chains | _chains_of(Delivery.objects.filter(chain__in=current, message__event__agent__in=agent_ids))
    Agent.objects.filter(Q(pk__in=agent_ids) | Q(chain__in=chains)).update(hops=0, chain=None)
    if not chains:
        return 0
    copies = Delivery.objects.filter(chain__in=chains)
    waiting = list(paused_mail().filter(chain__in=chains).values_list("agent", flat=True))
    # The notice to the people is out of date.
    copies.filter(agent=None, queued=True).update(queued=False, delivered_at=timezone.now())
    copies.update(hops=0, chain=None, paused=False)
    wake_on_commit([DELIVERIES, *map(inbox_key, set(waiting))])
    return len(waiting)


def _chains_of(rows: QuerySet[Any]) -> set[int]:
    return set(rows.exclude(chain=None).values_list("chain", flat=True))
