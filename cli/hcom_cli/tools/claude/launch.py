"""Reads Claude Code's arguments, and adds those that let it answer mail with no dialog."""

import json
import re
from importlib.util import find_spec
from itertools import takewhile

from hcom_cli.errors import CliError
from hcom_cli.hooks.install import hcom_program
from hcom_cli.mcp_server.access import PRE_APPROVED

SUBCOMMANDS = frozenset(
    "accept-program agents attach auth auto-mode doctor gateway import install kill logs mcp plugin "  # noqa: SIM905
    "plugins purge respawn rm setup-token stop ultrareview update upgrade".split()
)
SESSION_ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
# Without the `=`, these flags would take the user's prompt for another value.
APPROVALS = "--allowedTools=" + ",".join(f"mcp__hcom__{name}" for name in PRE_APPROVED)
NO_MCP_NOTICE = (
    "The MCP SDK is not installed, so Claude Code will ask before each `hcom` command. "
    "To mend that: pip install './cli[mcp]' in the checkout."
)


def value_of(own: list[str], *flags: str) -> str | None:
    """None if the flag is not given, and "" if it has no value."""
    words = list(takewhile("--".__ne__, own))
    for word, following in zip(words, [*words[1:], ""], strict=False):
        flag, has_value, value = word.partition("=")
        if flag in flags:
            return value if has_value or following.startswith("-") else following
    return None


def starts_session(own: list[str]) -> bool:
    is_question = value_of(own, "-h", "--help", "-v", "--version") is not None
    return not is_question and not SUBCOMMANDS.intersection(own[:1])


def resumed_session(own: list[str]) -> str | None:
    chosen = value_of(own, "-r", "--resume")
    if value_of(own, "--fork-session") is not None:
        return None
    if chosen and SESSION_ID.fullmatch(chosen):
        return chosen
    return "" if value_of(own, "-r", "--resume", "-c", "--continue", "--from-pr") is not None else None


def with_mcp(own: list[str]) -> list[str]:
    if value_of(own, "--bg", "--background") is not None:
        raise CliError(
            "`--bg` starts its session in another process, which hcom cannot tell from others there.",
            "Leave it out, and type /background: the agent then moves with the session.",
        )
    if not find_spec("mcp"):
        return own
    # Without `alwaysLoad`, the model would have to search for the tools.
    server = {"command": hcom_program(), "args": ["mcp"], "alwaysLoad": True}
    return [f"--mcp-config={json.dumps({'mcpServers': {'hcom': server}})}", APPROVALS, *own]
