"""An agent's life: its start and its stop."""

from django.utils import timezone

from messaging.callers import Author, Caller
from messaging.lib.errors import Refused
from messaging.lib.transactions import writing
from messaging.lib.wakeups import STOPS_AND_FAILURES, inbox_key
from messaging.models import Agent, EventType, Status
from messaging.redaction.withholding import withhold
from messaging.secrets.masking import mask_typed
from messaging.selectors.agents import controlled_agent, find_own_agent
from messaging.selectors.approvals import open_approvals_of
from messaging.services.approval_states import withdraw_all
from messaging.services.log import append_events
from messaging.services.names import clean_name, make_up_name, make_up_subagent_name
from messaging.services.notices import tell_of_stop
from messaging.services.projects import ProjectClues, screen_project, store_project
from messaging.services.statuses import (
    DEFAULT_STATUS_SECONDS,
    follow_approvals,
    screen_place,
    store_place,
    store_status,
)
from messaging.services.stays import check_lost_stay, check_stay, new_stay
from messaging.targets import answers_to_here


def start_agent(
    caller: Caller,
    *,
    name: str | None = None,
    tag: str | None = None,
    parent: str | None = None,
    is_worker: bool = False,
    spawned_by: str | None = None,
    role: str = "",
    tool: str = "",
    directory: str = "",
    branch: str | None = None,
    project: str | None = None,
    repository: dict[str, str] | None = None,
    session_id: str = "",
    take_over: bool = False,
    stay: str = "",
) -> Agent:
    """Make an agent, or bring back one of the same name with its unread mail. `stay` is one that a restore lost."""
    if caller.user or caller.bot_name:
        raise Refused("forbidden", "Agents are started with a device's token.", status=403)
    place = screen_place(directory, branch)
    # A subagent is in its parent's project wherever it runs, unless another is named.
    clues = screen_project(project, None if parent else repository)
    with writing():
        parent_agent = controlled_agent(caller, parent) if parent else None
        tag = clean_name(tag.removesuffix("-"), "tag") if tag else ""
        name = _choose_name(caller, name, tag, parent_agent, role)
        agent = Agent.objects.filter(device=caller.device_id, name=name).first() or Agent(
            device_id=caller.device_id, name=name
        )
        if stay:
            check_lost_stay(agent, stay)
        _check_may_start(caller, agent, parent_agent, session_id, take_over or bool(stay))
        is_new_life = agent.pk is None or agent.stopped_at is not None
        _settle_project(agent, parent_agent, clues, session_id, is_free=is_new_life or take_over or bool(stay))
        if is_new_life:
            agent.has_brake, agent.hops, agent.chain = False, 0, None
        agent.tag, agent.parent = tag or agent.tag, parent_agent or agent.parent
        is_new_stay = bool(stay) or is_new_life or take_over or not agent.stay
        if is_new_stay:
            agent.stay = stay or new_stay()
        if is_new_stay and not is_new_life:
            withdraw_all(agent, "Another session took its place.")
        if is_new_life or take_over or is_worker:
            agent.is_worker = is_worker
            agent.spawned_by = find_own_agent(caller.device_id, spawned_by) if spawned_by else None
        if is_new_life or session_id:
            agent.tool, agent.session_id = tool, session_id
        store_place(agent, *place)
        agent.stopped_at, agent.wakeable = None, True
        store_status(agent, Status.ACTIVE, "start", "", DEFAULT_STATUS_SECONDS)
        agent.save()
        if is_new_life:
            append_events([Author.of_agent(agent).event(EventType.LIFE, status="started", data={"tool": tool})])
        elif not is_new_stay and open_approvals_of(agent).exists():
            follow_approvals(agent)
    return agent


def _choose_name(caller: Caller, name: str | None, tag: str, parent: Agent | None, role: str) -> str:
    if name is None and parent:
        return make_up_subagent_name(parent, role)
    name = make_up_name(caller.device_id) if name is None else clean_name(name)
    return clean_name(f"{tag}-{name.removeprefix(f'{tag}-')}") if tag else name


def _settle_project(
    agent: Agent, parent: Agent | None, clues: ProjectClues | None, session_id: str, *, is_free: bool
) -> None:
    """With no clues it stays where it was. A live agent is moved only by its own session."""
    if parent and not (clues and clues.name):
        agent.project_id = parent.project_id
    elif clues and clues.name:
        project = store_project(clues)
        if (
            agent.project_id not in (None, project.pk)
            and not is_free
            and not (session_id and session_id == agent.session_id)
        ):
            raise Refused(
                "name_taken",
                f"{agent.name} is live in the project {agent.project}, and this is {project}.",
                f"Choose another name, or first run `hcom stop {agent.name}`.",
                409,
            )
        agent.project = project
    elif clues and is_free:
        agent.project = None


def _check_may_start(caller: Caller, agent: Agent, parent: Agent | None, session_id: str, take_over: bool) -> None:
    if not caller.controls(agent):
        raise Refused("forbidden", "This token is for one agent, and cannot start another.", status=403)
    if not agent.pk and not parent and answers_to_here(agent.name):
        raise Refused("reserved_name", "The name and tag here are reserved: @here is the sender's project.")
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


def stop_agent(caller: Caller, name: str, reason: str = "", stay: str = "") -> Agent:
    """Stop an agent and its subagents. Their unread mail is kept. Safe to repeat, unless it names the stay to end."""
    reason = mask_typed(withhold(reason)).text
    with writing():
        agent = controlled_agent(caller, name)
        check_stay(agent, stay)
        # A worker's runner ends its process on a stop, so a stop is a kill.
        if agent.is_worker and agent != caller.agent:
            _check_may_kill(caller, agent)
        by = caller.user.get_username() if caller.user else caller.agent.name if caller.agent else caller.os_user
        family = [agent]
        for member in family:
            family += member.subagents.filter(stopped_at=None)
            if member.stopped_at is None:
                _stop(member, by, reason)
    return agent


def kill_agent(caller: Caller, name: str, reason: str = "", stay: str = "") -> Agent:
    """The server's part of a kill. Ending the process is the device's."""
    _check_may_kill(caller, controlled_agent(caller, name))
    return stop_agent(caller, name, reason, stay)


def _check_may_kill(caller: Caller, agent: Agent) -> None:
    if caller.agent and not agent.was_spawned_by(caller.agent):
        detail = f"{caller.agent.name} did not spawn {agent.name}, so it cannot end it."
        raise Refused("not_its_worker", detail, "Ask your user to.", 403)


def _stop(agent: Agent, by: str, reason: str) -> None:
    withdraw_all(agent, "It stopped.")
    store_status(agent, Status.STOPPED, "stop", reason, None)
    agent.stopped_at = timezone.now()
    agent.save()
    agent.subscriptions.all().delete()
    event = Author.of_agent(agent).event(EventType.LIFE, status="stopped", data={"by": by, "reason": reason})
    append_events([event], also_wake=[inbox_key(agent.pk), STOPS_AND_FAILURES])
    tell_of_stop(agent)
