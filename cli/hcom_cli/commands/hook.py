"""`hcom hook TOOL`, which coding tools run with a payload on stdin.

It runs in every session, so for one that has not joined it imports next to nothing. Whatever goes wrong, it is silent
and exits with 0: any other end would show in the user's session, or block it.
"""

import json
import os
import sys

from hcom_cli import tools
from hcom_cli.hooks.event import Event
from hcom_cli.hooks.identity import candidates
from hcom_cli.sessions import farewells
from hcom_cli.sessions.bindings import WORKER_VARIABLE
from hcom_cli.shared.errors import CliError

USAGE = "usage: hcom hook {} < PAYLOAD\n\nCoding tools run this. `hcom hooks install` sets that up."


def main(argv: list[str]) -> int:
    if "--help" in argv or "-h" in argv:
        print(USAGE.format("|".join(tools.NAMES)))
        return 0
    if not argv or argv[0] not in tools.NAMES or argv[1:] not in ([], ["--wait"]):
        raise CliError(f"A hook is for one of {', '.join(tools.NAMES)}.", "See `hcom hook --help`.")
    try:
        return _run(Event(tools.adapter_for(argv[0]), json.load(sys.stdin.buffer)), waiting=len(argv) > 1)
    except Exception:
        _log_fault()
        return 0


def _run(event: Event, *, waiting: bool) -> int:
    if not event.moment or not event.session_id or os.environ.get(WORKER_VARIABLE):
        return 0
    if waiting and not (event.tool.woken_by == "hook" and event.tool.is_wakeable(event)):
        return 0
    bound, hosted = candidates(event)
    if not (name := bound or hosted):
        if not waiting:
            farewells.show(event)
        return 0
    if waiting and event.moment == "approval":
        from hcom_cli.hooks.dialogs import relay

        if answer := relay(event, name):
            print(json.dumps(answer))
        return 0
    if waiting:
        from hcom_cli.sessions.waking import wait_in_hook

        return event.tool.wake_from_hook(prompt) if (prompt := wait_in_hook(event)) else 0
    from hcom_cli.hooks.session import handle

    handle(event, name, hosted)
    return 0


def _log_fault() -> None:
    import traceback
    from contextlib import suppress

    from hcom_cli.sessions.background import open_log
    from hcom_cli.sessions.record import LOG

    with suppress(OSError), os.fdopen(open_log(LOG), "a", errors="replace") as log:
        traceback.print_exc(file=log)
