"""What a runner says to the model."""

from collections.abc import Sequence

from hcom_cli.hooks.primer import primer
from hcom_cli.shared.text.notices import HCOM_SPEAKS, MAIL_HEADING
from hcom_cli.workers.record import WorkerRecord

START_ON_HANDOFF = "your user started you with a handoff. Go on with its work."
_WORKER = """\
You are a background worker{spawner}. Nobody reads your screen, so ask by mail if you must. If you end a turn without \
answering a request, your last words are sent as the answer: make them your report."""
_FORK = "The conversation so far is another agent's, of which you are a copy. Its name and its requests stay with it."


def prompt_text(notes: Sequence[str], mail: str, introduction: str = "") -> str:
    """The mail is last, because the server takes all that follows its heading for mail."""
    first, *others = notes or ["mail has come for you."]
    parts = [f"{HCOM_SPEAKS}: {first}", *(f"Also, {note}" for note in others), introduction]
    return "\n\n".join(filter(None, [*parts, mail and MAIL_HEADING, mail]))


def introduction(record: WorkerRecord) -> str:
    spawner = f", started by {record.spawned_by}" if record.spawned_by else ""
    worktree = record.worktree and f"Work in {record.directory}, your own git worktree, on the branch {record.branch}."
    parts = [_WORKER.format(spawner=spawner), worktree, record.fork_of and _FORK]
    return "\n\n".join(filter(None, [primer(record.name, mcp=True), " ".join(filter(None, parts)), record.briefing]))


def reminder(request_ids: Sequence[int]) -> str:
    named = ", ".join(f"#{request_id}" for request_id in request_ids)
    return f"your work was cut short before you had answered {named}. Go on with it: read_message shows each again."


def denial(call: str, by: str, reason: str) -> str:
    why = f"Their reason: {reason}" if reason else "Go on without it, or say why you cannot."
    return f"{by} denied `{call}`. {why}"
