"""Decides which agent, if any, a hook belongs to. Sessions that have not joined get no further than this."""

import os

from hcom_cli.commands.dispatch import commands_in
from hcom_cli.hooks.event import Event
from hcom_cli.sessions import bindings
from hcom_cli.sessions.files import RECORDS, read_all


def candidates(event: Event) -> tuple[str | None, str | None]:
    """The agent that the session is bound to, and for a new session the agent that its process is running as."""
    _bind_if_it_ran_start(event)
    if event.moment == "session_start":
        bindings.follow_move(event.tool.moved_from(event), event.session_id)
    bound = bindings.agent_of(event.session_id)
    # Some tools change sessions with no event for it. A known one comes back only with a prompt.
    may_be_first = event.moment in ("session_start", "prompt") or not (bound or event.moment == "session_end")
    return bound, _hosted_agent(event) if may_be_first else None


def _hosted_agent(event: Event) -> str | None:
    """This is how a launch reaches its first session, and how a name outlives `/clear`."""
    launch_id = os.environ.get(bindings.LAUNCH_VARIABLE)
    # Most sessions are ruled out by the bare files, which is quicker than importing the record's class.
    if not launch_id and all(fields.get("host") != event.host for fields in read_all(RECORDS).values()):
        return None
    from hcom_cli.sessions.processes import is_running
    from hcom_cli.sessions.record import all_records

    for record in all_records():
        same_process = record.host == event.host and (record.launched or not event.tool.may_share_process)
        # A tool that the agent itself runs inherits the launch's id, but by then the launch has a host.
        unclaimed = record.launch_id == launch_id and not is_running(record.host)
        if record.tool == event.tool.name and (same_process or unclaimed) and record.is_in_use:
            goes_on = same_process and record.session_id == event.session_id and event.moment != "session_start"
            return None if goes_on else record.name
    return None


def _bind_if_it_ran_start(event: Event) -> None:
    """In a shell that has no session id, `hcom start` cannot bind the session. The hook reads what it printed."""
    if event.tool.session_variables or event.moment != "after_tool" or "start" not in commands_in(event.command):
        return
    from hcom_cli.hooks.primer import stay_in_output

    if joined := stay_in_output(event.tool.shell_output(event)):
        bindings.bind(event.session_id, *joined)
