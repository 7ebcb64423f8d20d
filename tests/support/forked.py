"""Servers that start as forks of one process that has done their imports, which are most of a server's start.

Each is still a process of its own, running `hcom-server serve` with its own variables and store.
"""

import importlib
import json
import os
import signal
import subprocess
import sys
import time
import traceback
from contextlib import suppress
from pathlib import Path


class ForkedProcess:
    """As much of `subprocess.Popen` as can be had for a process that is not our child: all but its exit status."""

    def __init__(self, pid):
        self.pid = pid

    def is_running(self):
        try:
            os.kill(self.pid, 0)
        except ProcessLookupError:
            return False
        return True

    def send_signal(self, number):
        with suppress(ProcessLookupError):
            os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)

    def wait(self, timeout=30):
        deadline = time.monotonic() + timeout
        while self.is_running():
            assert time.monotonic() < deadline, "the server did not end"
            time.sleep(0.005)


class Forker:
    def __init__(self, environment):
        """`environment` is a stopped server's. It decides the kind of database for all the forks."""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self._process = subprocess.Popen([sys.executable, "-P", __file__], env=environment, **pipes)

    def start(self, arguments, *, cwd, env, output, log):
        order = {"arguments": arguments, "cwd": str(cwd), "env": env, "output": str(output), "log": str(log)}
        print(json.dumps(order), file=self._process.stdin, flush=True)
        return ForkedProcess(int(self._process.stdout.readline()))

    def close(self):
        self._process.communicate(timeout=30)


def _import_the_server():
    import django
    from django.urls import get_resolver

    os.environ["DJANGO_SETTINGS_MODULE"] = "hcomsite.settings"
    django.setup()
    get_resolver().url_patterns  # noqa: B018
    for module in ("hcomsite.main", "hcomsite.management.commands.serve", "hcomsite.serving.gateway", "uvloop"):
        importlib.import_module(module)


def _serve(arguments, cwd, env, output, log):
    from django.conf import settings
    from django.db import connection

    from hcomsite import main
    from hcomsite import settings as module

    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    for descriptor, (path, mode) in enumerate([(os.devnull, "rb"), (output, "wb"), (log, "ab")]):
        with Path(path).open(mode) as file:
            os.dup2(file.fileno(), descriptor)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    for name, value in vars(importlib.reload(module)).items():
        if name == "DATABASES":
            connection.settings_dict.update(value["default"])
        elif name.isupper():
            setattr(settings, name, value)
    sys.argv[1:] = arguments
    main.main()


def _fork_on_request():
    _import_the_server()
    # The system then reaps each server, so that its id is gone once it has ended.
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    for line in sys.stdin:
        if pid := os.fork():
            print(pid, flush=True)
            continue
        try:
            _serve(**json.loads(line))
        except BaseException:
            traceback.print_exc()
        os._exit(0)


if __name__ == "__main__":
    _fork_on_request()
