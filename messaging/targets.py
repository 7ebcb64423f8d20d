"""What `@luna`, `@api-`, `@=luna`, `@luna:BOXE`, `@all`, `@here`, `@here=shop` and `@bigboss` mean."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from messaging import limits
from messaging.callers import BIGBOSS
from messaging.lib.errors import Refused

HERE = "here"
_TARGET = re.compile(
    rf"@(?P<exact>=)?(?P<name>[a-z0-9_][a-z0-9_-]{{0,{limits.AGENT_NAME_LENGTH}}})(?::(?P<device>[a-z]{{4}}))?",
    re.ASCII | re.IGNORECASE,
)


class Recipient(NamedTuple):
    """A live agent, as much of it as a send needs."""

    id: int
    name: str
    device_id: str
    status: str
    wakeable: bool
    status_detail: str = ""
    project_id: int | None = None
    has_brake: bool = False


@dataclass(frozen=True, slots=True)
class Target:
    form: Literal["name", "exact", "group", "all", "project", "people"]
    # Of a project, it is empty for the sender's own.
    name: str
    device_id: str | None
    typed: str


def parse_target(typed: str) -> Target:
    typed = typed.strip()
    word, _, project = typed.lower().partition("=")
    if word == f"@{HERE}" and project:
        return Target("project", project, None, typed)
    found = _TARGET.fullmatch(typed)
    if not found:
        hint = (
            f"Did you mean @{typed}?"
            if _TARGET.fullmatch(f"@{typed}")
            else "Write @name, @tag-, @name:BOXE, @here or @all."
        )
        raise Refused("bad_target", f"{typed[:80]!r} is not a target.", hint)
    name, device_id = found["name"].lower(), found["device"] and found["device"].upper()
    if found["exact"]:
        return Target("exact", name, device_id, typed)
    if name == "all":
        return Target("all", "", device_id, typed)
    if name == HERE:
        return Target("project", "", device_id, typed)
    if name == BIGBOSS:
        return Target("people", name, device_id, typed)
    return Target("group" if name.endswith("-") else "name", name, device_id, typed)


def answers_to_here(name: str) -> bool:
    """Whether `@here` would mean this agent, if it were a name like any other."""
    return HERE in (name.partition("-")[0], name.rpartition("-")[2])


def match_target(target: Target, live: Sequence[Recipient], home_device_id: str) -> list[Recipient]:
    """The agents that a target means, the sender among them if it matches."""
    name = target.name
    agents = [agent for agent in live if target.device_id in (None, agent.device_id)]
    if target.form in ("all", "group"):
        return [agent for agent in agents if agent.name.startswith(name)]
    named = [agent for agent in agents if agent.name == name]
    if target.form == "name":
        group = [agent for agent in agents if agent.name.startswith(f"{name}-")]
        if "-" not in name:
            named += group + [agent for agent in agents if agent.name.endswith(f"-{name}") and agent not in group]
        elif not named:
            return group
    return _on_one_device(target, named, home_device_id)


def _on_one_device(target: Target, named: list[Recipient], home_device_id: str) -> list[Recipient]:
    if at_home := [agent for agent in named if agent.device_id == home_device_id]:
        return at_home
    if len({agent.device_id for agent in named}) > 1:
        choices = ", ".join(sorted(f"@{agent.name}:{agent.device_id}" for agent in named))
        raise Refused("ambiguous_target", f"{target.typed} is on several devices.", f"Choose from {choices}.")
    return named
