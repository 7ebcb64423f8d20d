import os
import signal
import time
from typing import Any

from django.core.management.base import BaseCommand

from hcomsite.serving.process import running_server, stop_keeping_alive
from messaging.lib.errors import Refused

_TIMEOUT_SECONDS = 15


class Command(BaseCommand):
    help = "End the server that uses this state folder."
    requires_system_checks: list[str] = []

    def handle(self, *args: Any, **options: Any) -> None:
        stop_keeping_alive()
        server = running_server()
        if server is None or not server.pid:
            self.stdout.write("No server is running.")
            return
        os.kill(server.pid, signal.SIGTERM)
        deadline = time.monotonic() + _TIMEOUT_SECONDS
        while running_server():
            if time.monotonic() > deadline:
                raise Refused("still_serving", f"Process {server.pid} did not end within {_TIMEOUT_SECONDS} seconds.")
            time.sleep(0.05)
        # A server that was still starting has written its record anew.
        stop_keeping_alive()
        self.stdout.write(f"Stopped the server at {server.url}.")
