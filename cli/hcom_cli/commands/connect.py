from __future__ import annotations

import os
import socket
from typing import TYPE_CHECKING, Any

import requests

from hcom_cli.arguments import Parser
from hcom_cli.errors import CliError
from hcom_cli.output import tell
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
    if args.local:
        state.remove(state.TEAM_SERVER)
        print("Using this machine's own server.")
    else:
        with state.locked("enrolment"):
            _connect(args.url, args.code, args.label, args.allow_http)
    for variable in filter(os.environ.get, ("HCOM_URL", "HCOM_TOKEN")):
        tell(f"Warning: {variable} is set, and overrides this until you unset it.")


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
