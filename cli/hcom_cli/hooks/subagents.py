"""A subagent shares its parent's session. It becomes an agent of its own the first time that it uses hcom."""

import os
import re
from contextlib import suppress

from hcom_cli.commands.dispatch import acts_as_agent, commands_in
from hcom_cli.errors import CliError
from hcom_cli.hooks.delivery import deliver
from hcom_cli.hooks.event import Event
from hcom_cli.sessions import bus
from hcom_cli.sessions.bindings import bind, unbind
from hcom_cli.sessions.record import SessionRecord


def follow(event: Event, record: SessionRecord) -> bool:
    """Returns whether the event has been dealt with, and so is none of the parent's business."""
    subagent = event.tool.subagent_behind(event, record)
    if finished := event.tool.finished_subagent(event, record):
        _stop(record, finished)
    if subagent:
        _follow_subagent(event, record, *subagent)
    return bool(subagent) or event.moment == "subagent_end" or _refuse_unnamed_command(event, record)


def _refuse_unnamed_command(event: Event, record: SessionRecord) -> bool:
    """In a shell with neither a session id nor the launcher's variable, a command cannot know whose it is."""
    is_named = event.tool.session_variables or os.environ.get("HCOM_NAME") == record.name or "--name" in event.command
    if refused := event.moment == "before_tool" and not is_named and acts_as_agent(event.command):
        event.refuse_tool_call(f"Add `--name {record.name}` to hcom commands in this session, and run this one again.")
    return refused


def _follow_subagent(event: Event, record: SessionRecord, subagent_id: str, role: str) -> None:
    if event.moment == "after_tool" and subagent_id in record.subagents:
        # The subagent may have been stopped by hand, which must not be taken for its parent's stop.
        with suppress(CliError):
            deliver(event, record, record.subagents[subagent_id])
    elif event.moment == "before_tool" and "start" in commands_in(event.command):
        event.refuse_tool_call("A subagent needs no `hcom start`: it joins by using any other hcom command.")
    elif event.moment == "before_tool" and _uses_hcom(event):
        if subagent_id not in record.subagents:
            record.subagents[subagent_id] = bus.start_subagent(record, role)
        _identify(event, record, subagent_id)


def _uses_hcom(event: Event) -> bool:
    return event.text("tool_name").startswith("mcp__hcom__") or acts_as_agent(event.command)


def _identify(event: Event, record: SessionRecord, subagent_id: str) -> None:
    name = record.subagents[subagent_id]
    if event.tool.subagents_have_sessions:
        bind(subagent_id, name, record.stay)
    # Adding the name to the command ourselves would void the user's approval rules.
    elif not re.search(rf"--name[= ]+['\"]?{name}\b", event.command):
        event.refuse_tool_call(
            f"You are the subagent {name} on hcom. Add `--name {name}` to hcom commands, and run this one again."
        )


def _stop(record: SessionRecord, subagent_id: str) -> None:
    if name := record.subagents.pop(subagent_id, None):
        unbind(subagent_id)
        bus.stop_subagent(record, name)
