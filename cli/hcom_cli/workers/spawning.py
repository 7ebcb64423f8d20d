"""The three ways in which a worker begins: anew, as itself again, and as a copy of another agent."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from hcom_cli.bundles.api import Bundles
from hcom_cli.client import Client
from hcom_cli.errors import CliError
from hcom_cli.output import tell
from hcom_cli.sessions.briefing import briefing_from
from hcom_cli.shared.limits import MESSAGE_BYTES, MIB
from hcom_cli.shared.text.mail import masked_text
from hcom_cli.workers.record import WorkerRecord, new_run
from hcom_cli.workers.starting import Placing, check_is_installed, check_room, started
from hcom_cli.workers.worktrees import checkout_of


@dataclass(frozen=True)
class Order:
    """How many workers, under which names, where, and for what."""

    count: int = 1
    name: str | None = None
    tag: str | None = None
    in_worktrees: bool = False
    task: str = ""
    project: str | None = None
    # The id of a handoff to start with.
    bundle: str | None = None
    # The agent whose place the worker takes.
    takes_over: str | None = None


@dataclass(frozen=True)
class Spawned:
    workers: Sequence[WorkerRecord]
    request_id: int | None = None


def spawn(client: Client, pattern: WorkerRecord, order: Order, *, copy_of: str = "") -> Spawned:
    """`pattern` has the tool, the folder, the model and the mode. `copy_of` is the agent whose session it forks."""
    check_is_installed(pattern)
    check_room(0, order.count)
    # The task is sent last, when a take-over can no longer be undone.
    if len(order.task.encode(errors="replace")) > MESSAGE_BYTES:
        raise CliError(f"The task is over the limit of {MESSAGE_BYTES // MIB} MiB.", "Put large files in a bundle.")
    if order.in_worktrees:
        checkout_of(Path(pattern.directory))
    pattern = replace(pattern, spawned_by=client.status()["agent"] or "")
    if order.in_worktrees and not pattern.row.fork_can_move:
        pattern.fork_of = ""
    if order.bundle is not None:
        pattern.briefing = briefing_from(Bundles(client, pattern.directory), order.bundle).text
    pattern.starts_at_once = not order.task and (order.bundle, order.takes_over) != (None, None)
    predecessor = "" if order.takes_over is None else client.find_agent(order.takes_over)["address"]
    records = [replace(pattern, name=name, run=new_run()) for name in _names(order)]
    with started(client, records, Placing(order.tag, order.in_worktrees, predecessor, order.project)) as without_past:
        if copy_of:
            _brief_on_work_of(client, copy_of, pattern.directory, without_past if pattern.fork_of else records)
        return Spawned(records, _send_task(client, records, order.task))


def resume(client: Client, earlier: WorkerRecord) -> WorkerRecord:
    check_is_installed(earlier)
    record = replace(earlier, run=new_run(), reason="", is_over=False, is_resumed=True)
    with started(client, [record], Placing()) as without_past:
        _brief_on_work_of(client, record.name, record.directory, without_past)
    return record


def _names(order: Order) -> list[str]:
    """An empty name is one that the server makes up."""
    if order.name is None:
        return [""] * order.count
    if not order.name.strip():
        raise CliError("--as needs a name.")
    return [order.name] if order.count == 1 else [f"{order.name}-{number + 1}" for number in range(order.count)]


def _brief_on_work_of(client: Client, agent: str, directory: str, records: Sequence[WorkerRecord]) -> None:
    if not records:
        return
    bundles = Bundles(client, directory)
    bundle_id = bundles.hand_off(agent=agent)["bundle_id"]
    tell(f"{records[0].row.title} cannot open the session of {agent} there, so {bundle_id} stands in for it.")
    briefing = briefing_from(bundles, bundle_id).text
    for record in records:
        record.update(briefing=briefing)


def _send_task(client: Client, records: Sequence[WorkerRecord], task: str) -> int | None:
    if not task:
        return None
    sent = client.send(task, [f"@={record.name}" for record in records], intent="request")
    if masked := masked_text(sent, "use `hcom send --keep-secrets`"):
        tell(masked)
    return sent["event_id"]
