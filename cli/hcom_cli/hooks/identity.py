"""Decides which agent, if any, a hook belongs to. Sessions that have not joined get no further than this."""

import os
import re

from hcom_cli.hooks.event import Event
from hcom_cli.sessions.bindings import agent_of


def candidates(event: Event) -> tuple[str | None, str | None]:
    """The agent that the session is bound to, and at its start the agent that its process is already running as."""
    bound = _joined_by_command(event) or agent_of(event.session_id)
    return bound, hosted_agent(event) if event.moment == "session_start" else None


def hosted_agent(event: Event) -> str | None:
    """This is how a launch reaches its first session, and how a name outlives `/clear`."""
    from hcom_cli.sessions.record import everyone, is_running

    for live in everyone():
        # The Codex daemon is one process for all terminals. A launch runs without it.
        same_process = live.host == event.host and (live.launched or event.tool != "codex")
        # A tool that the agent itself runs inherits HCOM_NAME, but by then the launch has a host.
        unclaimed = live.launched and live.name == os.environ.get("HCOM_NAME") and not is_running(live.host)
        if live.tool == event.tool and (same_process or unclaimed) and live.is_in_use:
            return live.name
    return None


def _joined_by_command(event: Event) -> str | None:
    """Gemini CLI gives its shell no session id, so `hcom start` cannot bind the session. We read what it printed."""
    if event.tool != "gemini" or event.moment != "after_tool" or not runs_hcom(event.command, "start"):
        return None
    from hcom_cli.hooks.primer import name_in_primer
    from hcom_cli.sessions.bindings import bind

    if name := name_in_primer(event.text("tool_response", "llmContent")):
        bind(event.session_id, name)
    return name


def runs_hcom(command: str, subcommands: str) -> bool:
    """Whether a shell command runs hcom with a subcommand that matches this pattern."""
    program = r"(^|[;&|(`])[ \t]*(\w+=\S*[ \t]+)*([^\s;&|(`]*/)?hcom[ \t]+(--name[= ]\S+[ \t]+)?"
    return "hcom" in command and bool(re.search(rf"{program}({subcommands})\b", command, re.MULTILINE))
