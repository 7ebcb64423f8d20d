"""The commands that failed lately, and whether they have passed since."""

from collections import defaultdict

from django.db.models import QuerySet

from hcom_cli.shared.wire.transcripts import RunJSON
from messaging.models.transcripts import Exchange, Step, StepStatus

RECENT_EXCHANGES = 5
_FAILURES = 10
_COMMAND_LENGTH = 400
_OUTPUT_LINES, _LINE_LENGTH = 5, 160


def recent_runs(exchanges: QuerySet[Exchange]) -> dict[int, list[RunJSON]]:
    """By position, the last run in each of the latest exchanges of each command that has failed lately.

    The exchanges are one agent's. Those before the latest few are looked at too, because a failure that an earlier
    handoff holds may have been mended since.
    """
    latest = exchanges.filter(undone=False).order_by("-position").values_list("pk", flat=True)
    steps = Step.objects.filter(exchange__in=list(latest[: 2 * RECENT_EXCHANGES])).exclude(command="")
    steps = steps.exclude(status=StepStatus.REJECTED).exclude(output="", exit_code=None)
    failed = steps.filter(is_error=True).order_by("-id").values_list("command", flat=True)[:_FAILURES]
    columns = ("exchange__position", "command", "is_error", "exit_code", "output")
    runs: defaultdict[int, dict[str, RunJSON]] = defaultdict(dict)
    for position, command, *result in steps.filter(command__in=failed).order_by("id").values_list(*columns):
        runs[position].pop(command, None)
        runs[position][command] = _run(command, *result)
    return {position: list(by_command.values()) for position, by_command in runs.items()}


def _run(command: str, is_error: bool, exit_code: int | None, output: str) -> RunJSON:
    lines = [line for line in output.splitlines() if line.strip() and line != f"Exit code {exit_code}"]
    ending = [_cut(line, _LINE_LENGTH) for line in lines[-_OUTPUT_LINES:]] if is_error else []
    return {
        "command": _cut(command, _COMMAND_LENGTH),
        "is_error": is_error,
        "exit_code": exit_code,
        "output": "\n".join(ending),
    }


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}..."
