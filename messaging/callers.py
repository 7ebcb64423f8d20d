"""Who is calling, and under which name they may write."""

import re
from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet

from messaging import limits
from messaging.lib.errors import Refused
from messaging.lib.statements import Prepared
from messaging.models import ActorKind, Agent, Device, Event

BIGBOSS = "bigboss"
_SENDER_NAME = re.compile(rf"\w[\w.-]{{0,{limits.SENDER_NAME_LENGTH - 1}}}")


@dataclass(frozen=True, slots=True)
class Caller:
    # For a person this is the owner's device: the one whose agents they can name without a suffix.
    device_id: str
    is_owner_device: bool = False
    token_id: int | None = None
    # Set when the token is narrowed to one agent, or to a bot.
    only_agent_id: int | None = None
    bot_name: str = ""
    agent: Agent | None = None
    user: User | None = None
    os_user: str = ""

    @classmethod
    def for_user(cls, user: User) -> "Caller":
        return cls(device_id=Device.objects.filter(is_owner=True).values_list("pk", flat=True).first() or "", user=user)

    @property
    def is_staff(self) -> bool:
        return self.user is not None and self.user.is_staff

    @property
    def is_whole_device(self) -> bool:
        return self.user is None and self.only_agent_id is None and not self.bot_name

    @property
    def is_owner(self) -> bool:
        return self.is_whole_device and self.is_owner_device

    @property
    def is_person(self) -> bool:
        """An account is one, and so is a device's own token that acts as no agent."""
        return self.user is not None or (self.is_whole_device and self.agent is None)

    def controls(self, agent: Agent) -> bool:
        """May the caller stop this agent and read its whole transcript?"""
        if self.is_whole_device:
            return agent.device_id == self.device_id
        return self.is_staff or agent.pk == self.only_agent_id

    def check_is_person(self, act: str) -> None:
        if not self.is_person:
            hint = "Use the browser, or a terminal of your own without --name or HCOM_NAME."
            raise Refused("forbidden", f"Only a person can {act}.", hint, 403)

    def acting_agent(self) -> Agent:
        if self.agent is None:
            raise Refused(
                "no_agent",
                "This needs an agent's identity.",
                "Run `hcom start`, then pass --name NAME (over REST, the Hcom-Agent header).",
            )
        return self.agent


@dataclass(frozen=True, slots=True)
class Author:
    """The actor of an event."""

    kind: str
    name: str
    device_id: str | None = None
    agent: Agent | None = None
    user: User | None = None

    @classmethod
    def of_agent(cls, agent: Agent) -> "Author":
        return cls(ActorKind.AGENT, agent.name, agent.device_id, agent)

    @property
    def own_agent(self) -> Agent | None:
        """The agent, if it writes as itself. Under --from, its shell only carries another's words."""
        return self.agent if self.kind == ActorKind.AGENT else None

    @property
    def speaks_for_people(self) -> bool:
        return self.kind == ActorKind.HUMAN or (self.name.lower() == BIGBOSS and self.agent is None)

    def event(self, type: str, project_id: int | None = None, **fields: Any) -> Event:
        """An event by this author, not yet stored. `project_id` counts only if no agent is behind it."""
        return Event(
            type=type,
            actor=self.name,
            actor_kind=self.kind,
            device_id=self.device_id,
            agent_id=self.agent.pk if self.agent else None,
            user_id=self.user.pk if self.user else None,
            project_id=self.agent.project_id if self.agent else project_id,
            **fields,
        )


SYSTEM = Author(ActorKind.SYSTEM, "hcom")


def check_live(agent: Agent) -> None:
    if agent.stopped_at:
        raise Refused("agent_stopped", f"{agent.name} has stopped.", f"Run `hcom start --as {agent.name}`.", 409)


def author_of(caller: Caller, alias: str | None = None) -> Author:
    """Who the caller writes as. `alias` is the name that they gave with --from."""
    if caller.agent:
        check_live(caller.agent)
    if caller.agent and (muted := caller.agent.muted_through):
        whom = muted.name if muted == caller.agent else f"{muted.name}, and with it {caller.agent.name}"
        raise Refused("muted", f"A moderator has muted {whom}.", "Ask a staff member to unmute it.", 403)
    if caller.bot_name:
        if alias not in (None, caller.bot_name):
            raise Refused("forbidden", f"This token sends only as {caller.bot_name}.", status=403)
        return Author(ActorKind.EXTERNAL, caller.bot_name, caller.device_id)
    if alias is not None:
        if caller.agent and caller.agent.parent_id:
            raise Refused("subagent_alias", "Subagents cannot use --from or -b.", "Send under your own name.", 403)
        check_external_name(caller, alias)
        return Author(ActorKind.EXTERNAL, alias, None if caller.user else caller.device_id, caller.agent, caller.user)
    if caller.user:
        return Author(ActorKind.HUMAN, caller.user.get_username(), user=caller.user)
    if caller.agent:
        return Author.of_agent(caller.agent)
    name = re.sub(r"[^\w.-]", "_", caller.os_user)[: limits.SENDER_NAME_LENGTH] or "script"
    _check_right_to_bigboss(caller, name)
    return Author(ActorKind.EXTERNAL, name, caller.device_id)


@Prepared
def _live_agents_named(name: Any) -> QuerySet[Agent, Any]:
    return Agent.objects.filter(name=name, stopped_at=None).values_list("id")


def check_external_name(caller: Caller, name: str) -> None:
    if not _SENDER_NAME.fullmatch(name):
        raise Refused(
            "bad_sender_name",
            f"{name[:60]!r} cannot be a sender's name.",
            f"Use 1 to {limits.SENDER_NAME_LENGTH} letters, digits, '-', '_' or '.'.",
        )
    _check_right_to_bigboss(caller, name)
    if _live_agents_named.rows(name.lower()):
        raise Refused("sender_is_an_agent", f"{name} is a live agent's name.", "To act as that agent, use --name.")


def _check_right_to_bigboss(caller: Caller, name: str) -> None:
    if name.lower() == BIGBOSS and not (caller.is_owner or caller.is_staff):
        raise Refused("forbidden", "Only the owner's device and staff can send as bigboss.", status=403)


def address(name: str, device_id: str | None, seen_from: str | None) -> str:
    """How a reader on one device writes the name of an agent."""
    return name if device_id in (None, seen_from) else f"{name}:{device_id}"
