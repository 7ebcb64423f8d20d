"""Where a person's message would go. The form shows this, and sends by the same rules."""

from typing import NamedTuple

from hcom_cli.shared.wire.messages import ReachJSON
from messaging.callers import Caller, author_of
from messaging.models import Intent
from messaging.services.envelope import check_envelope, find_parent, parse_intent
from messaging.services.recipients import choose_audience
from messaging.services.sending import reach_of


class Addressing(NamedTuple):
    to: list[str]
    intent: str | None
    thread: str | None
    reply_to: str | None
    # The open request that the form stood under.
    question: str | None


def parent_of(caller: Caller, draft: Addressing) -> str | None:
    """A message under a question answers it, unless it replies to another or its targets leave the asker out."""
    if draft.reply_to or not draft.question:
        return draft.reply_to
    if not draft.to:
        return draft.question
    named = choose_audience(caller, author_of(caller), draft.to, intent=Intent.INFORM, parent=None, thread_id=None)
    asker_id = find_parent(caller, draft.question).agent_id
    return draft.question if any(agent.id == asker_id for agent in named.agents) else None


def reach_of_draft(caller: Caller, draft: Addressing) -> list[ReachJSON]:
    """Refuses what a send would refuse, and stores nothing."""
    intent = parse_intent(draft.intent)
    parent, _, thread_id = check_envelope(caller, intent=intent, reply_to=parent_of(caller, draft), thread=draft.thread)
    audience = choose_audience(caller, author_of(caller), draft.to, intent=intent, parent=parent, thread_id=thread_id)
    return reach_of(audience, caller.device_id)
