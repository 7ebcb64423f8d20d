"""The server, this machine's token for it, and the two versions."""

import os
import shlex
from collections.abc import Iterator

from hcom_cli.client import Client
from hcom_cli.doctor.finding import Finding
from hcom_cli.errors import CliError, Unreachable
from hcom_cli.shared import __version__, state
from hcom_cli.transport import is_loopback, version_mismatch

ANSWER_SECONDS = 3
_RESTART = "hcom-server stop; hcom-server serve"
_ENROL = "hcom connect URL CODE  # `hcom-server invite`, where the server runs, prints this in full"


def check_server() -> Iterator[Finding]:
    try:
        client = Client(retry_seconds=0, timeout=ANSWER_SECONDS)
    except Unreachable as error:
        yield from _no_server(error.detail, "hcom-server serve")
        return
    except (CliError, OSError) as error:
        yield from _no_server(str(error), _unset("HCOM_URL", "HCOM_TOKEN") or _forget_damaged_file() or _ENROL)
        return
    is_local = is_loopback(client.url) and not state.read_json(state.TEAM_SERVER)
    where = "" if is_local else "  # where the server runs"
    try:
        server = client.status()
    except CliError as error:
        if error.status in (401, 403):
            yield Finding("server", "ok", client.url)
            yield Finding("token", "fault", error.detail, _unset("HCOM_TOKEN") or (_RESTART if is_local else _ENROL))
            yield Finding("versions", "skipped", f"hcom {__version__}")
        else:
            yield from _no_server(error.detail, _unset("HCOM_URL") or _RESTART + where)
        return
    yield Finding("server", "ok", f"{client.url} ({server['database']})")
    yield Finding("token", "ok", f"of the device {server['device']}")
    if mismatch := version_mismatch(server["version"]):
        upgrade = "git pull && pip install --upgrade .  # in the older one's checkout; then restart the server"
        yield Finding("versions", "fault", mismatch, upgrade)
    else:
        yield Finding("versions", "ok", f"hcom and the server are {__version__}")


def _no_server(cause: str, fix: str) -> Iterator[Finding]:
    yield Finding("server", "fault", cause, fix)
    yield Finding("token", "skipped", "needs the server")
    yield Finding("versions", "skipped", f"hcom {__version__}")


def _unset(*variables: str) -> str | None:
    given = [variable for variable in variables if os.environ.get(variable)]
    return f"unset {' '.join(given)}  # or correct it" if given else None


def _forget_damaged_file() -> str | None:
    for name, renewal in ((state.TEAM_SERVER, _ENROL), (state.LOCAL_SERVER, _RESTART)):
        try:
            state.read_json(name)
        except OSError:
            return f"rm {shlex.quote(state.path_of(name))}; {renewal}"
    return None
