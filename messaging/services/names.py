"""Agents' names: which are allowed, and making one up."""

import random
import re
from itertools import count, product

from messaging import limits
from messaging.callers import BIGBOSS
from messaging.lib.errors import Refused
from messaging.models import Agent

RESERVED = ("all", BIGBOSS, "system")
_NAME = re.compile(r"[a-z0-9_]([a-z0-9_-]*[a-z0-9_])?")
_SYLLABLES = ["".join(letters) for letters in product("bdfgklmnrstvz", "aeiou")]
_UNFORTUNATE = {"nazi", "dago", "homo", "fagi", "fago", "niga", "kike", "dike", "semi", "none", "name", "file", "time"}


def clean_name(typed: str, what: str = "name") -> str:
    name = typed.strip().lower()
    if len(name) > limits.AGENT_NAME_LENGTH or not _NAME.fullmatch(name):
        raise Refused(
            "bad_name",
            f"{typed[:80]!r} cannot be an agent's {what}.",
            f"Use up to {limits.AGENT_NAME_LENGTH} letters (a to z), digits, '-' or '_', with no '-' at either end.",
        )
    if name in RESERVED:
        raise Refused("reserved_name", f"The {what} {name} is reserved.")
    return name


def make_up_name(device_id: str) -> str:
    """A name that no target for a live agent matches, and that inherits no stopped agent's mail."""
    agents = Agent.objects.filter(stopped_at=None) | Agent.objects.filter(device=device_id)
    taken = {part for name in agents.values_list("name", flat=True) for part in re.split("[-_]", name)} | _UNFORTUNATE
    # Names grow longer only when short ones are hard to find.
    candidates = ("".join(random.choices(_SYLLABLES, k=2 + attempt // 50)) for attempt in count())
    return next(name for name in candidates if name not in taken)


def make_up_subagent_name(parent: Agent, role: str) -> str:
    role = re.sub(r"[^a-z0-9]+", "_", role.lower()).strip("_") or "sub"
    stem = f"{parent.name}_{role}"[: limits.AGENT_NAME_LENGTH - 6]
    taken = set(Agent.objects.filter(device=parent.device_id, name__startswith=stem).values_list("name", flat=True))
    return next(name for number in count(1) if (name := f"{stem}_{number}") not in taken)
