"""A successor takes an agent's place: its mail, its requests in both directions, its threads and its workers."""

from typing import Any

from django.db.models import Q

from hcom_cli.shared.text.agents import TAKEN_OVER, TAKEN_OVER_BY, successor_of
from messaging.callers import Caller
from messaging.lib.errors import Refused
from messaging.lib.transactions import writing
from messaging.lib.wakeups import DELIVERIES, inbox_key, wake_on_commit
from messaging.models import Agent, Delivery, Message, Subscription, Thread
from messaging.selectors.agents import find_agent
from messaging.selectors.messages import requests_awaited_by
from messaging.services.agents import start_agent, stop_agent
from messaging.services.notices import tell_of_take_over

_NOT_TOLD = dict.fromkeys(("idle_notice_sent", "stop_notice_sent", "failure_notice_sent"), False)


def agent_to_take_over(caller: Caller, name: str) -> Agent:
    """Refuses one that this caller cannot take over."""
    agent = find_agent(caller, name)
    if not caller.is_whole_device:
        raise Refused("forbidden", "An agent is taken over with its device's token.", status=403)
    if agent.device_id != caller.device_id:
        hint = (
            f"Run `hcom handoff --for {agent.name}` and `hcom stop {agent.name}` there. "
            "Then run `hcom bundle apply ID` here, and launch with `--bundle ID`."
        )
        raise Refused("forbidden", f"{agent} is on another machine, with its transcript and checkout.", hint, 403)
    if agent.parent:
        raise Refused("subagent", f"{agent.name} is a subagent.", f"Take over {agent.parent.name}, whose work it does.")
    return agent


def replace_agent(caller: Caller, name: str, stay: str, successor: dict[str, Any]) -> tuple[Agent, Agent]:
    """Stop an agent, if it runs, and start its successor with the keywords of `start_agent`. Returns both.

    They are one agent if the successor has the same name. `stay` is the one whose work the caller has handed off.
    """
    with writing():
        old = agent_to_take_over(caller, name)
        _check_unchanged(old, stay)
        family = [old]
        for member in family:
            family += member.subagents.filter(stopped_at=None)
        # A stop would delete these, and would tell those who wait that no answer is coming.
        subscriptions = list(old.subscriptions.all())
        Delivery.objects.filter(agent__in=family, awaits_answer=True).update(stop_notice_sent=True)
        stop_agent(caller, old.name, TAKEN_OVER)
        if old.project and not successor.get("project"):
            successor = {**successor, "project": old.project.name}
        new = start_agent(caller, **successor)
        if new != old:
            Agent.objects.filter(pk=old.pk).update(status_context=TAKEN_OVER, status_detail=TAKEN_OVER_BY + new.name)
            _move_ties(family, new)
        for subscription in subscriptions:
            subscription.agent = new
        Subscription.objects.bulk_create(subscriptions)
        tell_of_take_over(old, new, _move_mail(family, new))
    return old, new


def _check_unchanged(agent: Agent, stay: str) -> None:
    """Of two take-overs at once, this turns the second away."""
    if successor := successor_of(agent.status, agent.status_context, agent.status_detail):
        detail = f"{agent.name} has been taken over already, by {successor}."
        raise Refused("taken_over", detail, f"To go on from there, take over {successor}.", 409)
    if stay not in ("", agent.stay):
        raise Refused("taken_over", f"Another session has become {agent.name} meanwhile.", "Try again.", 409)


def _move_ties(family: list[Agent], new: Agent) -> None:
    awaited = [pk for member in family for pk in requests_awaited_by(member).values_list("pk", flat=True)]
    Message.objects.filter(pk__in=awaited).update(heir=new)
    memberships = Thread.members.through.objects.filter(agent=family[0])
    memberships.filter(thread__members=new).delete()
    memberships.update(agent=new)
    Agent.objects.filter(spawned_by=family[0]).exclude(pk=new.pk).update(spawned_by=new)


def _move_mail(family: list[Agent], new: Agent) -> list[int]:
    """An open request is unread again, since the successor has not seen it. Returns the ids of those."""
    pending = Delivery.objects.filter(Q(queued=True) | Q(awaits_answer=True))
    # What they asked of each other would have the successor wait for itself.
    insiders = [*family, new]
    is_internal = Q(message__heir__in=insiders) | Q(message__event__agent__in=insiders, message__heir=None)
    pending.filter(is_internal, agent__in=insiders).update(awaits_answer=False)
    owed = list(pending.filter(agent__in=family, awaits_answer=True).values_list("message", flat=True))
    for member in family:
        if member != new:
            pending.filter(agent=member, message__deliveries__agent=new).delete()
            pending.filter(agent=member).update(agent=new)
    pending.filter(agent=new).update(queued=True, delivered_at=None, **_NOT_TOLD)
    wake_on_commit([DELIVERIES, inbox_key(new.pk)])
    return owed
