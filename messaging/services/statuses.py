"""What an agent is doing, as it reports it, and as its silence shows."""

from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone

from hcom_cli.shared.text.notices import MAIL_WAITS
from messaging import limits
from messaging.callers import Author, Caller, check_live
from messaging.lib.errors import Refused
from messaging.lib.transactions import writing
from messaging.lib.wakeups import STOPS_AND_FAILURES, wake_on_commit
from messaging.models import Agent, EventType, Status
from messaging.redaction.withholding import withhold
from messaging.secrets.masking import mask_secrets, mask_typed
from messaging.secrets.transcripts import mask_command
from messaging.selectors.agents import controlled_agent
from messaging.selectors.approvals import open_approvals_of
from messaging.services.approval_states import withdraw_all
from messaging.services.brake import count_shown
from messaging.services.deliveries import mark_delivered
from messaging.services.log import append_events
from messaging.services.notices import tell_of_failure, tell_of_idleness, tell_of_interruption
from messaging.services.stays import check_stay

DEFAULT_STATUS_SECONDS = 3600
# A laptop that sleeps in mid-turn lets its status expire too, so nobody is told until the silence has lasted.
_LONG_SILENCE_MINUTES = 15
_IDLE = (Status.LISTENING, Status.INACTIVE)
_CONTEXT_LENGTH, _DETAIL_LENGTH = 100, 500


def report_status(
    caller: Caller,
    name: str,
    *,
    status: str,
    context: str = "",
    detail: str = "",
    directory: str = "",
    branch: str | None = None,
    expires_in: float = DEFAULT_STATUS_SECONDS,
    wakeable: bool | None = None,
    session_id: str = "",
    tool: str = "",
    stay: str = "",
) -> Agent:
    """What an agent says of itself. Unless it reports again within `expires_in` seconds, it becomes inactive."""
    context, detail = withhold([context, detail])
    context, detail = mask_secrets(context).text[:_CONTEXT_LENGTH], mask_command(detail).text[:_DETAIL_LENGTH]
    place = screen_place(directory, branch)
    with writing():
        agent = controlled_agent(caller, name)
        if caller.user:
            raise Refused("forbidden", "Only an agent's own device reports its status.", status=403)
        check_live(agent)
        check_stay(agent, stay)
        agent.wakeable = agent.wakeable if wakeable is None else wakeable
        agent.session_id, agent.tool = session_id or agent.session_id, tool or agent.tool
        store_place(agent, *place)
        if status in (Status.FAILED, Status.INACTIVE):
            withdraw_all(agent, "Its turn ended.")
        elif _block_on_approval(agent):
            return agent
        is_news = _change_status(agent, status, context, detail, None if status == Status.INACTIVE else expires_in)
        if is_news and status == Status.FAILED:
            tell_of_failure(agent)
            wake_on_commit([STOPS_AND_FAILURES])
        elif is_news and status in _IDLE:
            tell_of_idleness(agent)
            if context == MAIL_WAITS:
                tell_of_interruption(agent)
    return agent


def follow_approvals(agent: Agent) -> None:
    """Call inside `writing()`, when one of its approvals has opened or closed."""
    if not _block_on_approval(agent):
        _change_status(agent, Status.ACTIVE, "approval", "", DEFAULT_STATUS_SECONDS)


def _block_on_approval(agent: Agent) -> bool:
    """Returns whether one is open. If so the agent is blocked, however long it takes and whatever else it is doing."""
    summary = open_approvals_of(agent).values_list("summary", flat=True).first()
    if summary is not None:
        _change_status(agent, Status.BLOCKED, "approval", summary, None)
    return summary is not None


def screen_place(directory: str, branch: str | None) -> tuple[str, str | None]:
    """Call before taking the write lock."""
    directory, name = (mask_typed(text).text for text in withhold([directory, branch or ""]))
    return directory, None if branch is None else name[: limits.BRANCH_LENGTH]


def store_place(agent: Agent, directory: str, branch: str | None) -> None:
    if directory and directory != agent.directory:
        agent.directory, agent.branch = directory, ""
    if branch is not None:
        agent.branch = branch


def confirm_receipt(agent: Agent, event_ids: Sequence[int]) -> int:
    """The agent was shown these messages, so it is in a turn again."""
    with writing():
        count_shown(agent, event_ids)
        count = mark_delivered(agent, event_ids)
        if count and (woken := Agent.objects.filter(pk=agent.pk, status__in=(*_IDLE, Status.FAILED)).first()):
            _change_status(woken, Status.ACTIVE, "mail", "", DEFAULT_STATUS_SECONDS)
    return count


def expire_statuses() -> None:
    """A tool that was killed or interrupted says nothing, so its last status must not stand for ever."""
    overdue = Agent.objects.filter(status_expires_at__lt=timezone.now())
    if not overdue.exists():
        return
    with writing():
        for agent in overdue:
            if agent.status != Status.INACTIVE:
                _change_status(agent, Status.INACTIVE, "expired", "", _LONG_SILENCE_MINUTES * 60)
            else:
                _change_status(agent, Status.INACTIVE, "expired", "", None)
                tell_of_idleness(agent, f"has been silent for {_LONG_SILENCE_MINUTES} minutes without responding to")


def _change_status(agent: Agent, status: str, context: str, detail: str, expires_in: float | None) -> bool:
    """Returns whether it is news, which is logged."""
    is_news = store_status(agent, status, context, detail, expires_in)
    agent.save()
    if is_news:
        append_events([Author.of_agent(agent).event(EventType.STATUS, status=status, context=context, detail=detail)])
    return is_news


def store_status(agent: Agent, status: str, context: str, detail: str, expires_in: float | None) -> bool:
    """Returns whether it is news: another status, or another question or failure than before."""
    now, is_news = timezone.now(), status != agent.status
    if not is_news and status in (Status.BLOCKED, Status.FAILED):
        # A report that only renews the status need not repeat the question or the reason.
        detail = detail or agent.status_detail
        is_news = detail != agent.status_detail
    if is_news:
        agent.status_at = now
    agent.status, agent.status_context, agent.status_detail = status, context, detail
    agent.status_expires_at = None if expires_in is None else now + timedelta(seconds=expires_in)
    return is_news
