"""Where an agent's work stands now, by the rules of a handoff's opening."""

from django.db.models import Q

from bundles.selectors.opening import Turn, standing_of
from hcom_cli.shared.wire.openings import PointJSON
from messaging.callers import Caller
from messaging.models import Agent, StepKind
from messaging.selectors.failures import recent_runs
from messaging.selectors.transcripts import present_exchanges, transcript_of

_EXCHANGES_READ = 200
_NOTES = Q(kind__in=(StepKind.PLAN, StepKind.TODOS, StepKind.TASK, StepKind.QUESTION))


def standing_now(caller: Caller, agent: Agent) -> list[PointJSON]:
    """The agent's plan, open todos, failing commands and unanswered questions."""
    transcript = transcript_of(caller, agent)
    latest = list(transcript.filter(undone=False).order_by("-position")[:_EXCHANGES_READ])
    exchanges = present_exchanges(reversed(latest), "full", only=_NOTES)
    runs = recent_runs(transcript)
    for exchange in exchanges:
        exchange["runs"] = runs.get(exchange["position"], [])
    return standing_of([Turn(agent.name, exchange) for exchange in exchanges])
