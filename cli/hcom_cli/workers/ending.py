"""The one way in which a worker ends. Its guard runs this once the runner has gone, and so does `hcom kill`."""

import sys
import time

from hcom_cli.client import Client, agent_path
from hcom_cli.errors import CliError
from hcom_cli.mail import note_in_flight
from hcom_cli.sessions.stays import server_id, server_of
from hcom_cli.shared import state
from hcom_cli.transcripts.bindings import close_transcripts
from hcom_cli.transcripts.upload import upload_transcripts
from hcom_cli.workers import processes
from hcom_cli.workers.bus import is_passing
from hcom_cli.workers.record import WorkerRecord, all_workers, load

# After that, the agent's status has run out by itself, and the next `hcom spawn` stops it.
WAIT_FOR_SERVER_SECONDS = 60
_REASON_LENGTH = 500
# A shell reports a death by signal as this plus the signal's number.
_SIGNALLED = 128


def end_worker(record: WorkerRecord, reason: str) -> bool:
    """Safe to repeat. Returns whether the server knows. `reason` counts unless the runner has given its own."""
    with state.locked(f"ending-{record.name}"):
        record = record.reloaded()
        if not record.is_over:
            record.update(reason=record.reason or reason)
            processes.end_marked(record.run)
            note_in_flight(record.name, [])
            close_transcripts(record.name, stay=record.stay)
            record.update(is_over=_tell_server(record))
        # Last, so that the guard finishes the job if this process is ended halfway.
        processes.end_marked(processes.guard_mark(record.run))
    return record.is_over


def running_workers() -> list[WorkerRecord]:
    """Clears up after those that a reboot took, with their guards."""
    unfinished = [record for record in all_workers() if not record.is_over]
    runs = processes.live_runs() if unfinished else set()
    running = [record for record in unfinished if record.run in runs]
    for record in unfinished:
        if record not in running:
            end_worker(record, "its runner died")
    return running


def _tell_server(record: WorkerRecord) -> bool:
    try:
        server = Client(retry_seconds=0)
        if server_id(server) == server_of(record.stay):
            upload_transcripts(server, record.name)
            stop = {"reason": record.reason[:_REASON_LENGTH], "stay": record.stay}
            server.post(agent_path(record.name, "stop/"), stop)
    except CliError as error:
        if is_passing(error):
            return False
    record.journal.unlink(missing_ok=True)
    return True


def main(name: str, run: str, status: int) -> None:
    record = load(name)
    if not record or record.run != run:
        processes.end_marked(run)
        return
    how = f"was ended by signal {status - _SIGNALLED}" if status > _SIGNALLED else f"exited with {status}"
    deadline = time.monotonic() + WAIT_FOR_SERVER_SECONDS
    while not end_worker(record, f"its runner {how}") and time.monotonic() < deadline:
        time.sleep(1)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]))
