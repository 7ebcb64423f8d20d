"""A subagent shares its parent's session. It becomes an agent of its own the first time that it uses hcom."""

import os
import re
from contextlib import suppress

from hcom_cli.errors import CliError
from hcom_cli.hooks.delivery import deliver
from hcom_cli.hooks.event import Event
from hcom_cli.hooks.identity import runs_hcom
from hcom_cli.sessions import bus
from hcom_cli.sessions.bindings import bind, unbind
from hcom_cli.sessions.record import Live

ACTING = r"send|listen|inbox|stop|whoami|bundle\s+(create|prepare)|events\s+(un)?sub"
GEMINI_SUBAGENT = "delegate"


def follow(event: Event, live: Live) -> bool:
    """Returns whether the event has been dealt with, and so is none of the parent's business."""
    if event.tool == "gemini":
        return _follow_gemini(event, live)
    if not (subagent_id := event.text("agent_id")):
        return event.moment == "subagent_end"
    _follow(event, live, subagent_id, event.text("agent_type"))
    return True


def _follow_gemini(event: Event, live: Live) -> bool:
    """All that happens between the two hooks of `invoke_agent` is the subagent's."""
    if event.text("tool_name") == "invoke_agent" and event.moment == "before_tool":
        live.delegated.append(event.text("tool_input", "agent_name"))
        return False
    if event.text("tool_name") == "invoke_agent" and event.moment == "after_tool":
        del live.delegated[-1:]
    elif event.moment in ("prompt", "turn_end"):  # Esc skips the closing hook.
        live.delegated.clear()
    if live.delegated and event.moment in ("before_tool", "after_tool"):
        _follow(event, live, GEMINI_SUBAGENT, live.delegated[-1])
        return True
    if not live.delegated:
        _stop(live, GEMINI_SUBAGENT)
    return _refuse_unnamed_gemini(event, live)


def _refuse_unnamed_gemini(event: Event, live: Live) -> bool:
    """Without the launcher's variable, a command in Gemini CLI's shell has no way to know whose it is."""
    unknown = os.environ.get("HCOM_NAME") != live.name and "--name" not in event.command
    if refused := event.moment == "before_tool" and unknown and runs_hcom(event.command, ACTING):
        event.refuse_tool_call(f"Add `--name {live.name}` to hcom commands in this session, and run this one again.")
    return refused


def _follow(event: Event, live: Live, subagent_id: str, role: str) -> None:
    if event.moment == "subagent_end":
        _stop(live, subagent_id)
    elif event.moment == "after_tool" and subagent_id in live.subagents:
        # It may have been stopped by hand, which must not be taken for its parent's stop.
        with suppress(CliError):
            deliver(event, live, live.subagents[subagent_id])
    elif event.moment == "before_tool" and runs_hcom(event.command, "start"):
        event.refuse_tool_call("A subagent needs no `hcom start`: it joins by using any other hcom command.")
    elif event.moment == "before_tool" and _acts(event):
        if subagent_id not in live.subagents:
            live.subagents[subagent_id] = bus.start_subagent(live, role)
        _make_known(event, subagent_id, live.subagents[subagent_id])


def _acts(event: Event) -> bool:
    return event.text("tool_name").startswith("mcp__hcom__") or runs_hcom(event.command, ACTING)


def _make_known(event: Event, subagent_id: str, name: str) -> None:
    if event.tool == "codex":  # Its shell and its MCP calls carry this id.
        bind(subagent_id, name)
    # The others' shells look like the parent's. Adding the name ourselves would void the user's approval rules.
    elif not re.search(rf"--name[= ]+['\"]?{name}\b", event.command):
        event.refuse_tool_call(
            f"You are the subagent {name} on hcom. Add `--name {name}` to hcom commands, and run this one again."
        )


def _stop(live: Live, subagent_id: str) -> None:
    if name := live.subagents.pop(subagent_id, None):
        unbind(subagent_id)
        bus.stop(name, "finished")
