import os
import subprocess
from contextlib import suppress
from typing import Any

import psutil
from pydantic import Field

from hcom_cli.acting import agent_client
from hcom_cli.errors import CliError
from hcom_cli.hooks.install import hcom_program
from hcom_cli.mcp_server.base import Call, Tool
from hcom_cli.tools.workers import WORKER_TOOLS

_TOOL_NAMES: dict[str, Any] = {"enum": list(WORKER_TOOLS)}


class Spawn(Tool):
    """Start background agents here. The task is your request, and their answers come as mail."""

    tool: str = Field(json_schema_extra=_TOOL_NAMES)
    task: str = ""
    count: int = 1
    name: str = ""
    tag: str = Field("", description="A prefix for their names")
    worktree: bool = Field(False, description="Give each its own git worktree, at HEAD")
    bundle: str = Field("", description="The id of a handoff to start with")
    model: str = ""

    def run(self, call: Call) -> str:
        if self.tool not in WORKER_TOOLS:
            raise CliError(f"There is no tool {self.tool!r}.", f"Use {', '.join(WORKER_TOOLS)}.")
        values = {
            "-n": str(self.count),
            "--name": agent_client(call.agent)[1],
            "--as": self.name,
            "--tag": self.tag,
            "--bundle": self.bundle,
            "--model": self.model,
            "--file": self.task and "-",
            "--dir": call.record.directory if call.record else "",
        }
        # With `=`, no value can pass for an option.
        options = [f"{option}={value}" for option, value in values.items() if value]
        command = [hcom_program(), "spawn", self.tool, *options, *(["--worktree"] if self.worktree else [])]
        done = subprocess.run(
            command, input=self.task, capture_output=True, encoding="utf-8", errors="replace", env=_environment()
        )
        if done.returncode:
            raise CliError(done.stderr.strip().removeprefix("Error: "))
        return (done.stdout + done.stderr).strip()


class Kill(Tool):
    """End workers that you spawned. Their files and worktrees stay."""

    agents: list[str] = Field(min_length=1, description="Names, tag:TAG or all")

    def run(self, call: Call) -> str:
        from hcom_cli.workers.killing import kill

        return "\n".join(kill(agent_client(call.agent)[0], self.agents)) or "None of your workers is running."


def _environment() -> dict[str, str]:
    """A coding tool gives this server few of its variables, and a worker's tool needs them to find its login."""
    with suppress(psutil.Error):
        return psutil.Process(os.getppid()).environ() | dict(os.environ)
    return dict(os.environ)
