"""Processes that outlive the command that starts them."""

import os
import subprocess
import sys

from hcom_cli.shared import state


def open_log(name: str) -> int:
    return os.open(state.path_of(name), os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)


def start_module(module: str, *arguments: str, log: str, **variables: str) -> subprocess.Popen[bytes]:
    """Runs a module of ours apart from the terminal, with its output in a log in the state folder."""
    # -P keeps files in the working folder from standing in for modules.
    command = [sys.executable, "-P", "-m", module, *arguments]
    with os.fdopen(open_log(log), "ab") as output:
        return subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            env=os.environ | variables,
            start_new_session=True,
        )
