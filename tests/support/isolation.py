"""Linux namespaces in which programs reach only loopback, start with an empty environment, and leave no process."""

import fcntl
import os
import shutil
import socket
import struct
import subprocess
import sys
from pathlib import Path

MARK = "RUNS_IN_OWN_NAMESPACES"


def run_isolated(module, arguments, **variables):
    """Runs `python -m module` there, from the checkout, and returns its exit status."""
    unshare = shutil.which("unshare")
    namespaces = ["--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
    program = [sys.executable, "-m", module, *arguments]
    if os.geteuid() != 0:
        namespaces.append("--map-root-user")
        # Root only to raise loopback. Programs name folders in /tmp by user id, and the real root's are not ours.
        program = [unshare, f"--map-user={os.geteuid()}", f"--map-group={os.getegid()}", *program]
    # The shell stays as process 1 to reap orphans. A program that was left as a zombie would look alive.
    script = '"$0" -m tests.support.isolation && "$@"; exit $?'
    command = [unshare, *namespaces, "/bin/sh", "-c", script, sys.executable, *program]
    environment = {"PATH": "/usr/bin:/bin", "LANG": "C.UTF-8", MARK: "1", **variables}
    return subprocess.run(command, cwd=Path(__file__).parents[2], env=environment).returncode


def is_isolated():
    return MARK in os.environ


def raise_loopback():
    set_interface_flags, up = 0x8914, 0x1
    with socket.socket() as control:
        fcntl.ioctl(control, set_interface_flags, struct.pack("16sH22x", b"lo", up))


if __name__ == "__main__":
    raise_loopback()
