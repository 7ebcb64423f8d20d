"""Starts this machine's server for a launch that finds none running."""

import os
import time
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

from hcom_cli.client import Client
from hcom_cli.errors import CliError, Unreachable
from hcom_cli.output import tell
from hcom_cli.sessions.background import start_module
from hcom_cli.shared import state

LOG = "server.log"
STARTING_SECONDS = 120


def ensure_server() -> None:
    """Does nothing if the server is elsewhere or is not installed: the next call then says that none is running."""
    if os.environ.get("HCOM_URL") or state.read_json(state.TEAM_SERVER) or not find_spec("hcomsite"):
        return
    with state.locked("starting-server"):
        if _answers():
            return
        last = urlsplit(state.read_json(state.LOCAL_SERVER).get("url", ""))
        server = start_module("hcomsite.main", "serve", *(["--port", str(last.port)] if last.port else []), log=LOG)
        deadline = time.monotonic() + STARTING_SECONDS
        while not _answers():
            if server.poll() is not None or time.monotonic() > deadline:
                log = Path(state.path_of(LOG))
                last_line = log.read_text(errors="replace").strip().rpartition("\n")[2].removeprefix("Error: ")
                raise CliError(f"The server did not start: {last_line}", f"See {log}.")
            time.sleep(0.1)
    tell(f"Started hcom-server at {Client().url}. `hcom open` shows it, and `hcom-server stop` ends it.")


def _answers() -> bool:
    try:
        Client(retry_seconds=0).status()
    except Unreachable:
        return False
    return True
