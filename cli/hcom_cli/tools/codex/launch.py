"""The arguments that make Codex a full member of the bus."""

import json
import os

from hcom_cli.errors import CliError
from hcom_cli.hooks.install import hcom_program
from hcom_cli.hooks.primer import HANDOFF_PROMPT, OPENING_PROMPT
from hcom_cli.mcp_server.access import ACCESS, PRE_APPROVED
from hcom_cli.tools.codex import command_line

# Codex gives an MCP server only the variables that are named for it.
SERVER_VARIABLES = ("HCOM_", "XDG_DATA_HOME", "REQUESTS_CA_BUNDLE", "HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY")
LAUNCH_VARIABLES = ("HCOM_NAME", "HCOM_LAUNCH")
# Or a thread that its user has left stays loaded for a minute, in which nothing shows which one is on screen.
UNLOAD_AT_ONCE = ("-c", "thread_unload_delay_secs=0")


def codex_arguments(own: list[str], *, has_handoff: bool) -> list[str]:
    line = command_line.read(own)
    if line.has("--remote", "--cloud"):
        raise CliError(
            "With --remote or --cloud, Codex runs its session elsewhere, where hcom cannot reach it.",
            "Leave that option out, or run `codex` by itself.",
        )
    # Under the shared daemon, hooks would see another terminal's environment, and run after this one has closed.
    alone = [] if line.has("--no-daemon") else ["--no-daemon"]
    unloading = () if line.is_headless else UNLOAD_AT_ONCE
    # A new thread cannot be woken, and runs no hook, until it has had a prompt.
    opens = line.has_room_for_a_prompt and (has_handoff or not line.commands)
    opening = [*([] if "--" in own else ["--"]), HANDOFF_PROMPT if has_handoff else OPENING_PROMPT] if opens else []
    return [*alone, "-c", _mcp_setting(), *unloading, *own, *opening]


def _mcp_setting() -> str:
    variables = sorted({*LAUNCH_VARIABLES, *(name for name in os.environ if name.upper().startswith(SERVER_VARIABLES))})
    settings = {
        "command": hcom_program(),
        "args": ["mcp"],
        "env_vars": variables,
        # Or the first turn may start without the tools.
        "required": True,
        "startup_timeout_sec": 60,
        **{f"tools.{tool}.approval_mode": "approve" if tool in PRE_APPROVED else "prompt" for tool in ACCESS},
    }
    table = ",".join(f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in settings.items())
    return f"mcp_servers.hcom={{{table}}}"
