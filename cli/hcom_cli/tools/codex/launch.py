"""The arguments that make Codex a full member of the bus."""

import json
import os

from hcom_cli.hooks.install import hcom_program

# Codex has no session to wake, and runs no hook, until it has had a prompt.
OPENING_PROMPT = "You have joined hcom. Say only that you are ready, unless there is mail or a handoff to act on."
OPTIONS_WITH_A_VALUE = frozenset(
    "-a -c -C -i -m -p -s --add-dir --ask-for-approval --cd --config --disable --enable --env --image "  # noqa: SIM905
    "--local-provider --model --profile --remote --remote-auth-token-env --sandbox".split()
)
# Codex gives an MCP server only the variables that are named for it.
SERVER_VARIABLES = ("HCOM_", "XDG_DATA_HOME", "REQUESTS_CA_BUNDLE", "HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY")


def codex_arguments(own: list[str]) -> list[str]:
    variables = sorted({"HCOM_NAME", *(name for name in os.environ if name.upper().startswith(SERVER_VARIABLES))})
    settings = {
        "command": hcom_program(),
        "args": ["mcp"],
        "env_vars": variables,
        # Or the first turn may start without the tools.
        "required": True,
        "startup_timeout_sec": 60,
        # Or a session that never asks for approval is refused every call.
        "default_tools_approval_mode": "approve",
    }
    table = ",".join(f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in settings.items())
    # Under the shared daemon, hooks would see another terminal's environment, and run after this one has closed.
    alone = [] if "--no-daemon" in own else ["--no-daemon"]
    opening = [] if _has_prompt_or_command(own) else ["--", OPENING_PROMPT]
    return [*alone, "-c", f"mcp_servers.hcom={{{table}}}", *own, *opening]


def _has_prompt_or_command(arguments: list[str]) -> bool:
    return any(
        word == "--" or (not word.startswith("-") and before not in OPTIONS_WITH_A_VALUE)
        for before, word in zip(["", *arguments], arguments, strict=False)
    )
