"""An agent's life: start, status, receipts, stop."""

from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone

from messaging.callers import Author, Caller, check_live
from messaging.lib.errors import Refused
from messaging.lib.transactions import writing
from messaging.lib.wakeups import inbox_key
from messaging.models import Agent, Event, EventType, Status
from messaging.redaction.withholding import withhold
from messaging.secrets.masking import mask_secrets, mask_typed
from messaging.secrets.transcripts import mask_command
from messaging.selectors.agents import find_agent
from messaging.services.deliveries import mark_delivered, report_unanswered_requests
from messaging.services.log import append_events
from messaging.services.names import clean_name, make_up_name, make_up_subagent_name
from messaging.services.stays import check_stay, new_stay
from messaging.services.subscriptions import notify_subscribers

DEFAULT_STATUS_SECONDS = 3600
_IDLE = (Status.LISTENING, Status.INACTIVE)
_CONTEXT_LENGTH, _DETAIL_LENGTH = 100, 500


def start_agent(
    caller: Caller,
    *,
    name: str | None = None,
    tag: str | None = None,
    parent: str | None = None,
    role: str = "",
    tool: str = "",
    directory: str = "",
    session_id: str = "",
    take_over: bool = False,
) -> Agent:
    """Make an agent, or bring back one of the same name with its unread mail."""
    if caller.user or caller.bot_name:
        raise Refused("forbidden", "Agents are started with a device's token.", status=403)
    with writing():
        parent_agent = _controlled(caller, parent) if parent else None
        tag = clean_name(tag.removesuffix("-"), "tag") if tag else ""
        name = _choose_name(caller, name, tag, parent_agent, role)
        agent = Agent.objects.filter(device=caller.device_id, name=name).first() or Agent(
            device_id=caller.device_id, name=name
        )
        _check_may_start(caller, agent, parent_agent, session_id, take_over)
        is_new_life = agent.pk is None or agent.stopped_at is not None
        agent.tag, agent.parent = tag or agent.tag, parent_agent or agent.parent
        if is_new_life or take_over or not agent.stay:
            agent.stay = new_stay()
        if is_new_life or session_id:
            agent.tool, agent.session_id = tool, session_id
        agent.directory = directory or agent.directory
        agent.stopped_at, agent.wakeable = None, True
        _store_status(agent, Status.ACTIVE, "start", "", DEFAULT_STATUS_SECONDS)
        agent.save()
        if is_new_life:
            _record(Author.of_agent(agent).event(EventType.LIFE, status="started", data={"tool": tool}))
    return agent


def _choose_name(caller: Caller, name: str | None, tag: str, parent: Agent | None, role: str) -> str:
    if name is None and parent:
        return make_up_subagent_name(parent, role)
    name = make_up_name(caller.device_id) if name is None else clean_name(name)
    return clean_name(f"{tag}-{name.removeprefix(f'{tag}-')}") if tag else name


def _check_may_start(caller: Caller, agent: Agent, parent: Agent | None, session_id: str, take_over: bool) -> None:
    if not caller.controls(agent):
        raise Refused("forbidden", "This token is for one agent, and cannot start another.", status=403)
    if parent and agent.pk and agent.parent_id != parent.pk:
        raise Refused("name_taken", f"{agent.name} exists already, and is not a subagent of {parent.name}.", status=409)
    if parent and parent.stopped_at:
        raise Refused("agent_stopped", f"The parent {parent.name} has stopped.", status=409)
    in_use = agent.session_id and agent.status not in (Status.STOPPED, Status.INACTIVE)
    if in_use and session_id not in ("", agent.session_id) and not take_over:
        raise Refused(
            "name_taken",
            f"{agent.name} is running in another session.",
            f"Choose another name, or first run `hcom stop {agent.name}`.",
            409,
        )


def _controlled(caller: Caller, name: str) -> Agent:
    agent = find_agent(caller, name)
    if not caller.controls(agent):
        raise Refused("forbidden", f"This credential cannot act for {agent}.", status=403)
    return agent


def stop_agent(caller: Caller, name: str, reason: str = "", stay: str = "") -> Agent:
    """Stop an agent and its subagents. Their unread mail is kept. Safe to repeat, unless it names the stay to end."""
    reason = mask_typed(withhold(reason)).text
    with writing():
        agent = _controlled(caller, name)
        check_stay(agent, stay)
        by = caller.user.get_username() if caller.user else caller.agent.name if caller.agent else caller.os_user
        family = [agent]
        for member in family:
            family += member.subagents.filter(stopped_at=None)
            if member.stopped_at is None:
                _stop(member, by, reason)
    return agent


def _stop(agent: Agent, by: str, reason: str) -> None:
    _store_status(agent, Status.STOPPED, "stop", reason, None)
    agent.stopped_at = timezone.now()
    agent.save()
    agent.subscriptions.all().delete()
    event = Author.of_agent(agent).event(EventType.LIFE, status="stopped", data={"by": by, "reason": reason})
    _record(event, also_wake=[inbox_key(agent.pk)])
    report_unanswered_requests(agent, stopped=True)


def report_status(
    caller: Caller,
    name: str,
    *,
    status: str,
    context: str = "",
    detail: str = "",
    expires_in: float = DEFAULT_STATUS_SECONDS,
    wakeable: bool | None = None,
    session_id: str = "",
    tool: str = "",
    stay: str = "",
) -> Agent:
    """What an agent says of itself. Unless it reports again within `expires_in` seconds, it becomes inactive."""
    context, detail = withhold([context, detail])
    context, detail = mask_secrets(context).text, mask_command(detail).text
    with writing():
        agent = _controlled(caller, name)
        if caller.user:
            raise Refused("forbidden", "Only an agent's own device reports its status.", status=403)
        check_live(agent)
        check_stay(agent, stay)
        agent.wakeable = agent.wakeable if wakeable is None else wakeable
        agent.session_id, agent.tool = session_id or agent.session_id, tool or agent.tool
        _change_status(agent, status, context[:_CONTEXT_LENGTH], detail[:_DETAIL_LENGTH], expires_in)
    return agent


def confirm_receipt(agent: Agent, event_ids: Sequence[int]) -> int:
    """The agent was shown these messages, so it is no longer idle."""
    with writing():
        count = mark_delivered(agent, event_ids)
        if count and (idle := Agent.objects.filter(pk=agent.pk, status__in=_IDLE).first()):
            _change_status(idle, Status.ACTIVE, "mail", "", DEFAULT_STATUS_SECONDS)
    return count


def expire_statuses() -> None:
    """A tool that was killed or interrupted says nothing, so its last status must not stand for ever."""
    overdue = Agent.objects.filter(status_expires_at__lt=timezone.now())
    if overdue.exists():
        with writing():
            for agent in overdue:
                _change_status(agent, Status.INACTIVE, "expired", "", None)


def _change_status(agent: Agent, status: str, context: str, detail: str, expires_in: float | None) -> None:
    is_change = status != agent.status
    _store_status(agent, status, context, detail, None if status == Status.INACTIVE else expires_in)
    agent.save()
    if is_change:
        _record(Author.of_agent(agent).event(EventType.STATUS, status=status, context=context, detail=detail))
    if status in _IDLE:
        report_unanswered_requests(agent, stopped=False)


def _store_status(agent: Agent, status: str, context: str, detail: str, expires_in: float | None) -> None:
    now = timezone.now()
    if status != agent.status:
        agent.status_at = now
    agent.status, agent.status_context, agent.status_detail = status, context, detail
    agent.status_expires_at = None if expires_in is None else now + timedelta(seconds=expires_in)


def _record(event: Event, also_wake: Sequence[str] = ()) -> None:
    append_events([event], also_wake)
    notify_subscribers([event])
