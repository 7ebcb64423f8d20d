"""Starts this machine's server for a launch that finds none running, and again if it dies while an agent needs it."""

import os
import subprocess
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
LAST_REVIVAL = "server-revival.json"
STARTING_SECONDS = 120
# A server that dies again within this time is left for that long, so that one that cannot start is not tried for ever.
REVIVING_SECONDS = 30


def ensure_server() -> None:
    """Does nothing if the server is elsewhere or is not installed: the next call then says that none is running."""
    if not _is_ours_to_start():
        return
    with state.locked("starting-server"):
        if _answers():
            return
        server = _start()
        deadline = time.monotonic() + STARTING_SECONDS
        while not _answers():
            if server.poll() is not None or time.monotonic() > deadline:
                log = Path(state.path_of(LOG))
                last_line = log.read_text(errors="replace").strip().rpartition("\n")[2].removeprefix("Error: ")
                raise CliError(f"The server did not start: {last_line}", f"See {log}.")
            time.sleep(0.1)
    tell(f"Started hcom-server at {Client().url}. `hcom open` shows it, and `hcom-server stop` ends it.")


def revive_server(error: CliError) -> None:
    """Given why a call failed. Only a server that a launcher started, and that nobody has stopped, is started again."""
    if not isinstance(error, Unreachable) or not _is_ours_to_start():
        return
    with state.locked("starting-server", wait=False) as is_our_turn:
        process = state.read_json(state.SERVER_PROCESS)
        if not is_our_turn or not process.get("kept_alive"):
            return
        with state.locked(state.SERVER_LOCK, wait=False) as has_died:
            pass
        if has_died and abs(time.time() - state.read_json(LAST_REVIVAL).get("at", 0)) > REVIVING_SECONDS:
            state.write_json(LAST_REVIVAL, {"at": time.time()})
            _start()


def _is_ours_to_start() -> bool:
    return not (os.environ.get("HCOM_URL") or state.read_json(state.TEAM_SERVER)) and bool(find_spec("hcomsite"))


def _start() -> subprocess.Popen[bytes]:
    port = urlsplit(state.read_json(state.LOCAL_SERVER).get("url", "")).port
    options = ["--port", str(port)] if port else []
    return start_module("hcomsite.main", "serve", *options, log=LOG, **{state.KEEP_ALIVE_VARIABLE: "1"})


def _answers() -> bool:
    try:
        Client(retry_seconds=0).status()
    except Unreachable:
        return False
    return True
