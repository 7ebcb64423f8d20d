"""Who a message goes to."""

from dataclasses import dataclass, field
from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet

from hcom_cli.shared.text.agents import successor_of
from messaging import limits
from messaging.callers import BIGBOSS, Author, Caller, address
from messaging.lib.errors import Refused
from messaging.lib.statements import Prepared
from messaging.models import ActorKind, Agent, Delivery, Intent
from messaging.selectors.agents import agents_called, suggest_agent
from messaging.selectors.messages import bot_answered
from messaging.selectors.projects import project_called
from messaging.services.envelope import Parent
from messaging.targets import Recipient, Target, answers_to_here, match_target, parse_target

_COLUMNS = ("id", "name", "device", "status", "wakeable", "status_detail", "project", "has_brake")


@dataclass(slots=True)
class Audience:
    agents: list[Recipient] = field(default_factory=list)
    includes_people: bool = False
    is_broadcast: bool = False
    # A bot has no inbox. It reads the replies to its own messages.
    bot: str | None = None
    # The ids of the agents for whom the brake has stopped the message.
    paused: set[int] = field(default_factory=set)

    @property
    def project_id(self) -> int | None:
        """The project that all the agents are in, if there is one."""
        projects = {agent.project_id for agent in self.agents}
        return projects.pop() if len(projects) == 1 else None

    def recipient_ids(self) -> list[int | None]:
        return [*(agent.id for agent in self.agents), *([None] if self.includes_people else [])]


def _live() -> QuerySet[Agent]:
    return Agent.objects.filter(stopped_at=None).order_by("name", "id")


@Prepared
def _live_with_name_part(part: Any) -> QuerySet[Agent, Any]:
    return _live().filter(name__contains=part).values_list(*_COLUMNS)


@Prepared
def _live_members(thread_id: Any) -> QuerySet[Agent, Any]:
    return _live().filter(threads=thread_id).values_list(*_COLUMNS)


@Prepared
def _live_agent(agent_id: Any) -> QuerySet[Agent, Any]:
    return _live().filter(pk=agent_id).values_list(*_COLUMNS)


def _recipients(query: Prepared, argument: Any) -> list[Recipient]:
    return [Recipient(*row) for row in query.rows(argument)]


def choose_audience(
    caller: Caller, author: Author, to: list[str], *, intent: str, parent: Parent | None, thread_id: int | None
) -> Audience:
    answers_people = parent is not None and (parent.actor_kind == ActorKind.HUMAN or parent.actor.lower() == BIGBOSS)
    bot = bot_answered(parent.actor, parent.actor_kind, by=author.name) if parent else None
    # Agents talk on in a thread, but a person who replies is speaking to one of them.
    goes_to_thread = thread_id and intent != Intent.ACK and not (parent and caller.user)
    if to:
        audience = _named_audience(caller, author, to, bot)
    elif goes_to_thread:
        audience = Audience(_recipients(_live_members, thread_id), answers_people)
        if author.own_agent and not parent and all(agent.id != author.own_agent.pk for agent in audience.agents):
            _check_thread_is_not_foreign(author.own_agent, thread_id)
    elif parent and parent.is_by(author):
        # A follow-up to one's own message goes where that went.
        went_to_people = Delivery.objects.filter(message=parent.id, agent=None).exists()
        agents = _live().filter(deliveries__message=parent.id).values_list(*_COLUMNS)
        audience = Audience([Recipient(*row) for row in agents], went_to_people)
    elif parent:
        sender_id = parent.agent_id if parent.actor_kind == ActorKind.AGENT else None
        audience = Audience(_recipients(_live_agent, sender_id), answers_people)
    else:
        audience = Audience(_recipients(_live_with_name_part, ""), is_broadcast=True)
    if author.own_agent:
        audience.agents = [agent for agent in audience.agents if agent.id != author.own_agent.pk]
    audience.bot = bot
    return audience


def _check_thread_is_not_foreign(sender: Agent, thread_id: int | None) -> None:
    """Two projects easily choose one name for a thread, such as `review`."""
    projects = dict(Agent.objects.filter(threads=thread_id).values_list("project", "project__name").distinct())
    if sender.project_id and projects and projects.keys().isdisjoint({sender.project_id, None}):
        raise Refused(
            "foreign_thread",
            f"That thread belongs to the project {', '.join(sorted(projects.values()))}, "
            f"and you are in {sender.project}. Nothing was sent.",
            "Use another --thread, or name who should get it.",
        )


def _named_audience(caller: Caller, author: Author, to: list[str], bot: str | None) -> Audience:
    if len(to) > limits.TARGETS:
        raise Refused(
            "too_many_targets", f"A message takes at most {limits.TARGETS:,} targets.", "Use a group or @all."
        )
    targets = [parse_target(typed) for typed in to]
    agent_targets = [target for target in targets if target.form != "people"]
    # Every agent that a target can mean has the target's name within its own.
    name_part = agent_targets[0].name if len(agent_targets) == 1 and agent_targets[0].form != "project" else ""
    live = _recipients(_live_with_name_part, name_part)
    agents: dict[int, Recipient] = {}
    includes_people = len(agent_targets) < len(targets)
    for target in agent_targets:
        if target.form == "project":
            agents.update((agent.id, agent) for agent in _in_project(target, author, live))
            continue
        matched = match_target(target, live, caller.device_id)
        if not matched and _is_a_person(target):
            includes_people = True
        elif not matched and bot and target.name == bot.lower():
            continue
        elif not matched and (target.form != "all" or target.device_id):
            raise _no_match(caller, target)
        agents.update((agent.id, agent) for agent in matched)
    only_names = all(target.form in ("name", "exact") for target in targets)
    if author.own_agent and only_names and not includes_people and list(agents) == [author.own_agent.pk]:
        raise Refused("self_target", f"{targets[0].typed} is you, and a sender is never a recipient.")
    return Audience(
        list(agents.values()),
        includes_people=includes_people,
        is_broadcast=any(target.form in ("all", "project") for target in targets),
    )


def _in_project(target: Target, author: Author, live: list[Recipient]) -> list[Recipient]:
    """The agents with no project count as one, so that @here works outside git too."""
    live = [agent for agent in live if target.device_id in (None, agent.device_id)]
    if target.name:
        if not (project := project_called(target.name)):
            detail = f"There is no project {target.name[:80]!r}. Nothing was sent."
            raise Refused("unknown_target", detail, "`hcom list` shows each agent's.")
        return [agent for agent in live if agent.project_id == project.pk]
    # Only an agent from before the word was reserved can have it for a name.
    if namesake := next((agent for agent in live if answers_to_here(agent.name)), None):
        hint = f"Write @={namesake.name} for the agent, or @here=PROJECT for a project."
        raise Refused("ambiguous_target", f"{target.typed} could mean your project or {namesake.name}.", hint)
    if not author.agent:
        detail = f"{target.typed} is the sender's project, and you are in none. Nothing was sent."
        raise Refused("no_project", detail, "Write @here=PROJECT, or @all.")
    return [agent for agent in live if agent.project_id == author.agent.project_id]


def _is_a_person(target: Target) -> bool:
    """Agents see a person's name as a sender's, and answer to it. A stopped agent of that name is still refused."""
    people = User.objects.filter(username__iexact=target.name, is_active=True)
    return target.form == "name" and not target.device_id and people.exists() and not agents_called(target.name)


def _no_match(caller: Caller, target: Target) -> Refused:
    namesakes = agents_called(address(target.name, target.device_id, seen_from=None))
    hint = suggest_agent(target.name, caller.device_id, mark="@")
    if namesakes and all(agent.stopped_at for agent in namesakes):
        for agent in namesakes:
            if successor := successor_of(agent.status, agent.status_context, agent.status_detail):
                hint = f"@{address(successor, agent.device_id, caller.device_id)} has taken over from it."
        return Refused("stopped_target", f"{target.typed} has stopped. Nothing was sent.", hint)
    return Refused("unknown_target", f"No agent matches {target.typed}. Nothing was sent.", hint)
