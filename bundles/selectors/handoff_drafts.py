"""What a handoff takes: all of an agent's work that the chain which it extends does not hold yet."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Q

from bundles import limits
from bundles.models import Bundle, BundleEvent
from bundles.refs import spans_of
from bundles.selectors.bundles import chain_of, find_bundle
from bundles.selectors.drafts import event_refs, recent_events, relative_paths
from bundles.selectors.exchanges import latest_copies
from hcom_cli.shared.wire.drafts import DraftRefsJSON, HandoffDraftJSON
from hcom_cli.shared.wire.transcripts import ExchangeJSON
from messaging.callers import Caller
from messaging.models import ActorKind, Agent, Delivery, Event, EventType, Intent, Message, Status
from messaging.selectors.failures import recent_runs
from messaging.selectors.messages import requests_awaited_by
from messaging.selectors.transcripts import FULL_NOTES, at_detail, present_exchanges, transcript_of

_OPEN_REQUESTS = 20
_EXCHANGES_PER_QUERY = 500


def draft_handoff(
    caller: Caller, agent: Agent, *, detail: str, directory: str = "", extends: str | None = None
) -> HandoffDraftJSON:
    """The agent's exchanges, messages and edited files: the latest, if they are too many."""
    transcript = transcript_of(caller, agent)
    parent = find_bundle(extends) if extends else _parent(agent)
    warnings = []
    if parent and not extends and parent.depth == limits.CHAIN_DEPTH:
        warnings.append(f"The chain of {parent.pk} is full, so this bundle starts a new one.")
        parent = None
    chain = list(chain_of(parent)) if parent else []
    # A bundle with no exchanges, such as a title alone, has handed nothing over.
    after = next((one.event_id for one in chain if one.agent_id == agent.pk and one.exchange_count), 0)
    positions = sorted(set(transcript.values_list("position", flat=True)) - _held(agent, chain))
    ids, files = _messages(agent, chain, after), relative_paths(_edited(agent, after, positions), agent, directory)
    counts = (
        (ids, limits.EVENTS, "events"),
        (files, limits.FILES, "files"),
        (positions, limits.EXCHANGES, "exchanges"),
    )
    warnings += [f"Only the latest {limit:,} {things} go in." for some, limit, things in counts if len(some) > limit]
    # The first exchange has the task.
    positions = positions[:1] + positions[1:][1 - limits.EXCHANGES :]
    refs: DraftRefsJSON = {
        "events": event_refs(ids[-limits.EVENTS :]),
        "files": files[-limits.FILES :],
        "transcript": [f"{span}:{detail}" for span in spans_of(positions)],
    }
    return {"refs": refs, "extends": parent.pk if parent else None, "warnings": warnings}


def opening_facts(agent: Agent | None, event_ids: Sequence[int], *, is_handoff: bool) -> dict[str, Any]:
    """What `Bundle.opening` holds. Only a handoff tells of more than its exchanges."""
    if not (agent and is_handoff):
        return {"handoff": is_handoff, "status": "", "owed": [], "awaited": []}
    owed, awaited = (sorted(set(ids).intersection(event_ids)) for ids in _open_requests(agent))
    return {"handoff": True, "status": agent.status, "owed": owed, "awaited": awaited}


def _parent(agent: Agent) -> Bundle | None:
    """The agent's last bundle, unless it has taken over another's work since, or been asked to."""
    own = agent.bundles.order_by("-event").first()
    was_asked = Q(delivered_at__isnull=False, message__intent=Intent.REQUEST, message__retracted=False)
    took_over = Q(message__event__actor_kind=ActorKind.SYSTEM)
    requests = Delivery.objects.filter(was_asked | took_over, agent=agent, message__gt=own.event_id if own else 0)
    carried = list(requests.exclude(message__bundle_id="").order_by("-message").values_list("message__bundle_id")[:100])
    handoffs = Bundle.objects.filter(opening__handoff=True).in_bulk([pk for (pk,) in carried])
    return next((handoffs[pk] for (pk,) in carried if pk in handoffs), own)


def _held(agent: Agent, chain: list[Bundle]) -> set[int]:
    """The positions of which the chain has all that stands.

    A bundle is made in the middle of an exchange, which goes on; a turn is undone later; a range was chosen with too
    little detail for its plan. Each of those goes again.
    """
    copies = latest_copies(chain, agent)
    positions = sorted(copies)
    runs = recent_runs(agent.exchanges.all()) if copies else {}
    held = set()
    for start in range(0, len(positions), _EXCHANGES_PER_QUERY):
        sources = agent.exchanges.filter(position__in=positions[start : start + _EXCHANGES_PER_QUERY])
        for now in present_exchanges(sources, "full", with_ending=True):
            copy = copies[now["position"]]
            lacks_failure = "runs" not in copy and any(run["is_error"] for run in runs.get(now["position"], ()))
            if now["redacted"] or (_gist(copy) == _gist(now) and not lacks_failure):
                held.add(now["position"])
    return held


def _gist(exchange: ExchangeJSON) -> tuple[object, ...]:
    notes = (*FULL_NOTES, "ended")
    brief = {
        key: value for key, value in at_detail(exchange, "normal").items() if key not in (*notes, "runs", "answer")
    }
    return brief, *map(exchange.get, notes)


def _messages(agent: Agent, chain: list[Bundle], after: int) -> list[int]:
    """The agent's new mail, and its open requests and its failure however old."""
    recent = recent_events(agent, after, limits.EVENTS + 1)
    new = {*recent["messages_to"], *recent["messages_from"]}
    later = BundleEvent.objects.filter(bundle__in=chain, event__gt=after).values_list("event", flat=True)
    # The message that carried a bundle of the chain is no news.
    carriers = Message.objects.filter(bundle_id__in=[one.pk for one in chain]).values_list("pk", flat=True)
    owed, awaited = _open_requests(agent)
    return sorted({*(new - set(later)), *owed, *awaited, *_failure(agent)} - set(carriers))


def _open_requests(agent: Agent) -> tuple[list[int], list[int]]:
    """The latest that it owes an answer to, and that it waits for an answer to."""
    owed = Delivery.objects.filter(awaits_answer=True, agent=agent).order_by("-message")
    awaited = requests_awaited_by(agent).order_by("-id").values_list("id", flat=True)
    return list(owed.values_list("message", flat=True)[:_OPEN_REQUESTS]), list(awaited[:_OPEN_REQUESTS])


def _failure(agent: Agent) -> list[int]:
    """The event that says why its last turn failed, if it did."""
    if agent.status != Status.FAILED:
        return []
    failures = Event.objects.filter(actor=agent.name, agent=agent, type=EventType.STATUS, status=Status.FAILED)
    return list(failures.order_by("-id").values_list("id", flat=True)[:1])


def _edited(agent: Agent, after: int, positions: list[int]) -> list[str]:
    """The edits of the agent's subagents count as its own. Those of a turn that was undone are not."""
    editors = [agent.pk, *agent.subagents.values_list("pk", flat=True)]
    edits = Event.objects.filter(agent__in=editors, is_edit=True).exclude(exchange__undone=True)
    is_new = Q(pk__gt=after) | Q(agent=agent, exchange__position__in=positions[-limits.EXCHANGES :])
    return list(edits.filter(is_new).order_by("-id").values_list("detail", flat=True)[: limits.EVENTS])[::-1]
