"""What each coding tool needs in order to run as a worker against the mock model, and to ask before a command."""

import json
from collections.abc import Callable
from typing import NamedTuple

from tests.real_tools.model_apis import Reply
from tests.real_tools.run import WORKERS_BIN
from tests.real_tools.tools import CLAUDE, CODEX, GEMINI, KEY, save


class Worker(NamedTuple):
    name: str
    options: tuple[str, ...]
    shell: Callable[[str], Reply]
    # How the model calls a tool of our MCP server.
    hcom: Callable[..., Reply]


def calls(prefix):
    return lambda tool, /, **arguments: Reply(tool=prefix + tool, arguments=arguments)


WORKERS = [
    Worker("claude", ("--mode", "default"), CLAUDE.shell, calls("mcp__hcom__")),
    Worker(
        "codex",
        ("--mode", "workspace-write"),
        lambda command: CODEX.call(
            "exec_command", cmd=command, sandbox_permissions="require_escalated", justification="A"
        ),
        lambda tool, **arguments: CODEX.call(f"mcp__hcom__{tool}", **arguments),
    ),
    Worker("gemini", ("--model", "gemini-2.5-pro"), GEMINI.shell, calls("mcp_hcom_")),
    Worker("opencode", (), lambda command: calls("")("bash", command=command, description="A"), calls("hcom_")),
    Worker(
        "qwen",
        ("--mode", "default"),
        lambda command: calls("")("run_shell_command", command=command, is_background=False),
        calls("mcp__hcom__"),
    ),
]


def set_up_workers(desk):
    # OpenCode falls back to a hosted model when it does not know the one that it is given.
    provider = {"models": {"mock": {"name": "mock"}}, "options": {"baseURL": f"{desk.model.url}/v1", "apiKey": KEY}}
    opencode = {
        "model": "anthropic/mock",
        "enabled_providers": ["anthropic"],
        "autoupdate": False,
        "permission": {"bash": "ask"},
        "provider": {"anthropic": provider},
    }
    qwen = {"security": {"auth": {"selectedType": "anthropic"}}, "model": {"name": "mock"}}
    save(desk.home / ".qwen/settings.json", qwen)
    desk.environment |= {
        "PATH": f"{WORKERS_BIN}:{desk.environment['PATH']}",
        "OPENCODE_CONFIG_CONTENT": json.dumps(opencode),
        "OPENCODE_DISABLE_MODELS_FETCH": "1",
    }
