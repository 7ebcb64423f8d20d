"""The arguments that give Gemini CLI our MCP server, and start it on a handoff.

Naming one extension or policy replaces all of the user's, so theirs are named again. Where that cannot be done for
certain, nothing is named, and the agent uses the hcom command.
"""

import os
import sys
from pathlib import Path

from hcom_cli.errors import CliError
from hcom_cli.hooks.primer import HANDOFF_PROMPT
from hcom_cli.mcp_server.sdk import check_mcp_is_installed
from hcom_cli.tools.gemini import command_line, settings
from hcom_cli.tools.gemini.command_line import CommandLine
from hcom_cli.tools.gemini.extension import NAME, Extensions

OUR_EXTENSION = f"--extensions={NAME}"
SHELL_RULE = """[[rule]]
toolName = "run_shell_command"
commandPrefix = "hcom send"
allowRedirection = true
decision = "allow"
priority = 100"""


def gemini_arguments(home: Path, own: list[str], *, has_handoff: bool) -> list[str]:
    line = command_line.read(own)
    wiring = [] if _obstacle(home, line) else _wiring(home, line)
    # Gemini CLI refuses --prompt-interactive when its input is no terminal.
    option = "--prompt-interactive" if sys.stdin and sys.stdin.isatty() else "--prompt"
    opening = [f"{option}={HANDOFF_PROMPT}"] if has_handoff and not line.has_prompt else []
    return [*wiring, *opening, *own]


def has_mcp(arguments: list[str]) -> bool:
    return arguments[:1] == [OUR_EXTENSION]


def notices(home: Path, arguments: list[str]) -> list[str]:
    line = command_line.read(arguments)
    if has_mcp(arguments) or line.values("-y", "--yolo") or "yolo" in line.values("--approval-mode"):
        return []
    return [
        f"Gemini CLI starts without hcom's MCP server: {_obstacle(home, line)}\n"
        "So it asks before it answers mail. To spare that, add this rule to your policies, such as in "
        f"{home / 'policies/hcom.toml'}. The command can send any file that you can read.\n{SHELL_RULE}"
    ]


def remove_extension(home: Path) -> None:
    try:
        Extensions(home).remove_ours()
    except ValueError as error:
        raise CliError(f"Cannot remove hcom's extension: {error}.") from None


def _obstacle(home: Path, line: CommandLine) -> str:
    """Why the server cannot be added with nothing of the user's lost, if it cannot."""
    allowed = [line.items("--allowed-mcp-server-names"), *settings.values_of(home, "mcp", "allowed")]
    obstacles = {
        "the launch turns extensions off.": "none" in line.items("-e", "--extensions"),
        "your settings allow only certain extensions.": any(settings.values_of(home, "security", "allowedExtensions")),
        "only other MCP servers are allowed.": any(names and NAME not in names for names in allowed),
        "your settings exclude it.": any(
            NAME in (names or ()) for names in settings.values_of(home, "mcp", "excluded")
        ),
        "approving it would replace the policyPaths of your settings.": (
            any(settings.values_of(home, "policyPaths")) and not line.values("--policy")
        ),
        f"Gemini CLI would split {home} at its comma.": "," in str(home),
        "it would not be given hcom's variables.": settings.stripping_variable() or os.environ.get("HCOM_TOKEN"),
    }
    if found := next((text for text, holds in obstacles.items() if holds), ""):
        return found
    try:
        check_mcp_is_installed("gemini")
        Extensions(home).check()
    except CliError as error:
        return str(error)
    except (OSError, ValueError) as error:
        return f"{error}."
    return ""


def _wiring(home: Path, line: CommandLine) -> list[str]:
    extensions = Extensions(home)
    extensions.install_ours()
    theirs = [] if line.values("-e", "--extensions") else extensions.enabled_here()
    policies = [] if line.values("--policy") else [home / "policies"]
    return [
        OUR_EXTENSION,
        *(f"--extensions={name}" for name in theirs),
        *(f"--policy={path}" for path in [*policies, extensions.policy_file]),
    ]
