from __future__ import annotations

import os
import socket
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import requests

from hcom_cli.arguments import Parser
from hcom_cli.client import Client
from hcom_cli.errors import CliError
from hcom_cli.output import tell
from hcom_cli.sessions.leaving import leave_server
from hcom_cli.sessions.record import SessionRecord, all_records
from hcom_cli.sessions.stays import server_id, server_of
from hcom_cli.sessions.upgrade import end_old_watchers
from hcom_cli.shared import state
from hcom_cli.shared.text.terminal import safe_line
from hcom_cli.transport import Transport, checked_url

if TYPE_CHECKING:
    from hcom_cli.shared.wire.agents import ServerJSON
    from hcom_cli.shared.wire.tokens import NewTokenJSON

# Every server that this machine has enrolled with, by address, so that leaving one does not lose its token.
_ENROLMENTS = "enrolments.json"


class _EnrolmentTransport(Transport):
    """Keeps one Idempotency-Key across runs of `hcom connect`, so that a second run recovers a lost answer."""

    def __init__(self, url: str, code: str, key: str) -> None:
        super().__init__(url, code)
        self._key = key

    def _sign(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers["Idempotency-Key"] = self._key
        return super()._sign(request)


def main(argv: list[str], name: str | None) -> None:
    parser = Parser(
        "connect",
        "Enrol this machine with a team's server, and use that server from now on.\n"
        "`hcom-server invite`, on the server, prints a code. A machine that has enrolled before needs none.",
        ["hcom connect https://hcom.example.com CODE", "hcom connect --local", "hcom connect https://hcom.example.com"],
    )
    parser.add_argument("url", nargs="?", metavar="URL", help="the server's address")
    parser.add_argument("code", nargs="?", metavar="CODE", help="the invitation")
    parser.add_argument("--label", default=socket.gethostname()[:100], help="this machine's name (its host name)")
    parser.flag("--allow-http", help="let the token cross the network unencrypted")
    parser.flag("--local", help="go back to this machine's own server")
    args = parser.read(argv)
    if args.local == bool(args.url):
        parser.error("give either a server's address or --local")
    end_old_watchers()
    server, records = _running_sessions()
    if args.local:
        state.remove(state.TEAM_SERVER)
        print("Using this machine's own server.")
    else:
        with state.locked("enrolment"):
            _connect(args.url, args.code, args.label, args.allow_http)
    if server and _current_server_id() != server_id(server):
        for record in records:
            leave_server(server, record)
            tell(f"Stopped {record.name} at {server.url}. To join this server, run `hcom start` in its session.")
    for variable in filter(os.environ.get, ("HCOM_URL", "HCOM_TOKEN")):
        tell(f"Warning: {variable} is set, and overrides this until you unset it.")


def _running_sessions() -> tuple[Client | None, list[SessionRecord]]:
    """The server in use, and the sessions that have joined it. If it is away, their hooks will find that they left."""
    with suppress(CliError):
        if running := [record for record in all_records() if record.pid]:
            server = Client(retry_seconds=0)
            return server, [record for record in running if server_of(record.stay) == server_id(server)]
    return None, []


def _current_server_id() -> str | None:
    with suppress(CliError):
        return server_id(Client(retry_seconds=0))
    return None


def _connect(typed_url: str, code: str | None, label: str, allow_http: bool) -> None:
    enrolments = state.read_json(_ENROLMENTS)
    allow_http = allow_http or enrolments.get(typed_url.strip().rstrip("/"), {}).get("allow_http", False)
    url = checked_url(typed_url, allow_http=allow_http)
    enrolment = enrolments.setdefault(url, {"key": os.urandom(16).hex()})
    if device := _enrolled_device(url, enrolment):
        if code:
            tell("This machine is enrolled already, so the invitation was not used.")
    else:
        invitation = _checked_code(url, code)
        state.write_json(_ENROLMENTS, enrolments)
        answer: NewTokenJSON = _EnrolmentTransport(url, invitation, enrolment["key"]).post(
            "enrolments/", {"name": label}
        )
        enrolment["token"], device = answer["token"], answer["device"]
    enrolment["allow_http"] = allow_http
    state.write_json(_ENROLMENTS, enrolments)
    state.write_json(state.TEAM_SERVER, {"url": url, "token": enrolment["token"], "allow_http": allow_http})
    print(f"Connected to {url} as device {safe_line(device)}.")


def _enrolled_device(url: str, enrolment: dict[str, Any]) -> str | None:
    if "token" not in enrolment:
        return None
    try:
        server: ServerJSON = Transport(url, enrolment["token"]).get("status/")
        return server["device"]
    except CliError as error:
        if error.code != "bad_token":
            raise
        return None


def _checked_code(url: str, typed: str | None) -> str:
    hint = "Run `hcom-server invite` on the server, then `hcom connect URL CODE` here."
    if typed is None:
        raise CliError(f"This machine has no working token for {url}.", hint)
    if not typed.strip().isascii() or not typed.strip().isalnum():
        raise CliError("That is not an invitation: one has only letters and digits.", hint)
    return typed.strip()
