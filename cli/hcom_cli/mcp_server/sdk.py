from importlib.util import find_spec

from hcom_cli.errors import CliError


def check_mcp_is_installed(command: str) -> None:
    if not find_spec("mcp"):
        raise CliError(
            f"The MCP SDK, which `hcom {command}` needs, is not installed.",
            "Install this package with its mcp extra: pip install './cli[mcp]' in the checkout.",
        )
