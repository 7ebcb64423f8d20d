"""A take-over and the handoff that goes with it, stored together or not at all."""

from typing import Any

from bundles.models import Bundle
from bundles.selectors.bundles import find_bundle
from bundles.services.handoffs import summary_of
from messaging.callers import SYSTEM, Caller
from messaging.lib.errors import Refused
from messaging.lib.transactions import writing
from messaging.models import Agent, Message
from messaging.services.posting import post_message
from messaging.services.take_over import replace_agent


def take_over(caller: Caller, name: str, *, successor: dict[str, Any], stay: str = "", bundle: str = "") -> Agent:
    """Returns the successor. Its mail names the handoff, so that is found again if its launch fails."""
    with writing():
        old, new = replace_agent(caller, name, stay, successor)
        whom = "its earlier session" if new == old else old.name
        text = f"{new.name} took over from {whom}, with the unread mail and the open requests, which are its to answer."
        notice = Message(text=text)
        if bundle:
            handoff = _handoff_of(old, bundle)
            notice.bundle_id, notice.bundle_summary = handoff.pk, summary_of(handoff)
        post_message(SYSTEM, notice, [new.pk])
    return new


def _handoff_of(agent: Agent, typed: str) -> Bundle:
    bundle = find_bundle(typed)
    if bundle.agent_id != agent.pk or not (bundle.opening and bundle.opening["handoff"]):
        hint = f"`hcom handoff --for {agent.name}` makes one."
        raise Refused("bad_handoff", f"{bundle.pk} is not a handoff of {agent.name}'s work.", hint)
    return bundle
