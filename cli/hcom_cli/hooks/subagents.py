"""A subagent shares its parent's session. It becomes an agent of its own the first time that it uses hcom."""

import re
from contextlib import suppress

from hcom_cli.commands.dispatch import acts_as_agent, commands_in
from hcom_cli.errors import CliError
from hcom_cli.hooks.delivery import deliver
from hcom_cli.hooks.event import Event
from hcom_cli.sessions import bus, receipts
from hcom_cli.sessions.bindings import acting_name, bind, unbind
from hcom_cli.sessions.record import SessionRecord

MCP_CALLS_KEPT = 20


def follow(event: Event, record: SessionRecord) -> bool:
    """Returns whether the event has been dealt with, and so is none of the parent's business."""
    subagent = event.tool.subagent_behind(event, record)
    if finished := event.tool.finished_subagent(event, record):
        _stop(event, record, finished)
    if subagent:
        _follow_dialog(event, record)
        _follow_subagent(event, record, *subagent)
    elif _is_mcp_call(event):
        _bind_call(event, record, record.name)
    return bool(subagent) or event.moment == "subagent_end" or _refuse_unnamed_command(event, record)


def _refuse_unnamed_command(event: Event, record: SessionRecord) -> bool:
    """In a shell with neither a session id nor the launcher's variable, a command cannot know whose it is."""
    is_named = event.tool.session_variables or acting_name() == record.name or "--name" in event.command
    if refused := event.moment == "before_tool" and not is_named and acts_as_agent(event.command):
        event.refuse(f"Add `--name {record.name}` to hcom commands in this session, and run this one again.")
    return refused


def _follow_dialog(event: Event, record: SessionRecord) -> None:
    """A subagent's dialog is on its parent's screen. In the background, it can come when the parent is idle."""
    if event.moment == "approval":
        before = record.context if record.status == "blocked" else f"subagent, {record.status}"
        record.set_status("blocked", before, event.tool.question_in(event))
    elif record.status == "blocked" and record.context.startswith("subagent") and event.moment != "before_tool":
        record.set_status("active" if record.context == "subagent, active" else "listening", "subagent")


def _follow_subagent(event: Event, record: SessionRecord, subagent_id: str, role: str) -> None:
    if subagent_id in record.subagents:
        receipts.take_proof(event, record, record.subagents[subagent_id])
        receipts.send(record)
    if event.moment == "after_tool" and subagent_id in record.subagents:
        # The subagent may have been stopped by hand, which must not be taken for its parent's stop.
        with suppress(CliError):
            deliver(event, record, record.subagents[subagent_id])
    elif event.moment == "before_tool" and "start" in commands_in(event.command):
        event.refuse("A subagent needs no `hcom start`: it joins by using any other hcom command.")
    elif _is_mcp_call(event) or (event.moment == "before_tool" and acts_as_agent(event.command)):
        if subagent_id not in record.subagents:
            record.subagents[subagent_id] = bus.start_subagent(record, role)
        _identify(event, record, subagent_id)


def _is_mcp_call(event: Event) -> bool:
    return event.moment == "before_tool" and event.text("tool_name").startswith(event.tool.mcp_prefix)


def _bind_call(event: Event, record: SessionRecord, caller: str) -> None:
    """The MCP server gets the call's id, and unbinds it. A call that is denied never gets there."""
    if event.tool.mcp_call_key and (call_id := event.text("tool_use_id")):
        bind(call_id, caller, record.stay)
        record.mcp_calls.append(call_id)
        if len(record.mcp_calls) > MCP_CALLS_KEPT:
            unbind(record.mcp_calls.pop(0))


def _identify(event: Event, record: SessionRecord, subagent_id: str) -> None:
    name = record.subagents[subagent_id]
    if _is_mcp_call(event) and event.tool.mcp_call_key:
        _bind_call(event, record, name)
    elif _is_mcp_call(event) or event.tool.subagents_have_sessions:
        bind(subagent_id, name, record.stay)
    # Adding the name to the command ourselves would void the user's approval rules.
    elif not re.search(rf"--name[= ]+['\"]?{name}\b", event.command):
        event.refuse(
            f"You are the subagent {name} on hcom. Add `--name {name}` to hcom commands, and run this one again."
        )


def _stop(event: Event, record: SessionRecord, subagent_id: str) -> None:
    if name := record.subagents.pop(subagent_id, None):
        receipts.take_proof(event, record, name)
        receipts.send(record)
        record.showings = [showing for showing in record.showings if showing["reader"] != name]
        unbind(subagent_id)
        bus.stop_subagent(record, name)
