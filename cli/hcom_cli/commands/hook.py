"""`hcom hook TOOL`, which coding tools run with a payload on stdin.

It runs in every session, so for one that has not joined it imports next to nothing. Whatever goes wrong, it is silent
and exits with 0: any other end would show in the user's session, or block it.
"""

import json
import os
import sys

from hcom_cli.errors import CliError
from hcom_cli.hooks.event import Event
from hcom_cli.hooks.identity import candidates
from hcom_cli.hooks.tools import MOMENTS, is_headless_claude

USAGE = f"usage: hcom hook {'|'.join(MOMENTS)} < PAYLOAD\n\nCoding tools run this. `hcom hooks install` sets that up."
# The exit code by which an `asyncRewake` hook wakes Claude Code.
WAKE = 2


def main(argv: list[str]) -> int:
    if "--help" in argv or "-h" in argv:
        print(USAGE)
        return 0
    if not argv or argv[0] not in MOMENTS or argv[1:] not in ([], ["--wait"]):
        raise CliError(f"A hook is for one of {', '.join(MOMENTS)}.", "See `hcom hook --help`.")
    try:
        return _run(Event(argv[0], json.load(sys.stdin.buffer)), waiting=len(argv) > 1)
    except Exception:
        _log_fault()
        return 0


def _run(event: Event, *, waiting: bool) -> int:
    if not event.moment or not event.session_id or (waiting and is_headless_claude()):
        return 0
    bound, hosted = candidates(event)
    if not (name := bound or hosted):
        return 0
    if waiting:
        from hcom_cli.sessions.waking import NUDGE, wait_for_claude

        if not wait_for_claude(event):
            return 0
        print(NUDGE, file=sys.stderr)
        return WAKE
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
