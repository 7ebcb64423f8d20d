"""In a coding tool's sandbox, the server and the state folder are out of reach, though nothing is wrong with them."""

import errno

from hcom_cli import tools
from hcom_cli.errors import CliError, Unreachable


def blame_sandbox(error: CliError | OSError) -> str | None:
    """What to say in place of the error, if a sandbox is its likely cause."""
    if isinstance(error, OSError):
        is_blocked = error.errno in (errno.EROFS, errno.EPERM)
    else:
        # A sandbox's proxy refuses with a 403 that has none of the server's codes.
        is_blocked = isinstance(error, Unreachable) or (error.status == 403 and not error.code)
    tool = next((tool for tool in tools.innermost_first() if tool.is_sandboxed()), None)
    if not (tool and is_blocked):
        return None
    cause = f"stopped this ({error})" if isinstance(error, OSError) else "keeps `hcom` from its server"
    return (
        f"The sandbox of {tool.title} {cause}. Use the hcom MCP tools (send, inbox, agents, handoff, read_bundle), "
        f"which run outside it. A session that was started by `hcom {tool.name}` has them."
    )
