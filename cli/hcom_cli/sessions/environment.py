"""The environment of a coding tool that is started as an agent."""

import os
import shutil
from pathlib import Path

from hcom_cli import tools
from hcom_cli.hooks import install
from hcom_cli.sessions.bindings import LAUNCH_VARIABLE, WORKER_VARIABLE
from hcom_cli.shared import state


def agent_environment(name: str | None) -> dict[str, str]:
    # Started from another agent's shell, the tool must not pass for that agent.
    inherited = {variable for tool in tools.adapters() for variable in (tool.shell_variable, *tool.session_variables)}
    inherited |= {"HCOM_NAME", LAUNCH_VARIABLE, WORKER_VARIABLE}
    environment = {key: value for key, value in os.environ.items() if key not in inherited}
    if name:
        environment["HCOM_NAME"] = name
    if "HCOM_DIR" in environment:  # The agent's commands run in other folders.
        environment["HCOM_DIR"] = state.state_dir()
    if os.path.realpath(shutil.which("hcom") or "") != install.hcom_program():
        environment["PATH"] = f"{_folder_with_hcom()}{os.pathsep}{environment.get('PATH', os.defpath)}"
    return environment


def _folder_with_hcom() -> Path:
    """Our own folder may be a virtual environment's, and would put its python before the project's."""
    link = Path(state.path_of("bin/hcom"))
    draft = link.with_name(f".hcom.{os.getpid()}")
    draft.symlink_to(install.hcom_program())
    draft.replace(link)
    return link.parent
