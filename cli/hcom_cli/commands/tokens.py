from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING

from hcom_cli.arguments import Parser
from hcom_cli.client import Client
from hcom_cli.output import print_json, print_table, tell
from hcom_cli.shared.text.terminal import date_text

if TYPE_CHECKING:
    from hcom_cli.shared.wire.tokens import DeviceJSON, TokenJSON


def create(argv: list[str], name: str | None) -> None:
    parser = Parser(
        "tokens create",
        "Print a new narrow token, to use as HCOM_TOKEN. It cannot be shown again.",
        ["hcom tokens create --agent luna", 'hcom tokens create --bot ci --label "nightly build"'],
    )
    parser.add_argument("--agent", metavar="NAME", help="it can act only as this agent")
    parser.add_argument("--bot", metavar="NAME", help="it can only send as --from NAME, and read the replies")
    parser.add_argument("--label", help="a note on what it is for")
    parser.flag("--json", help="print JSON")
    args = parser.read(argv)
    if (args.agent is None) == (args.bot is None):
        parser.error("give either --agent or --bot")
    token = Client().create_token(agent=args.agent, bot=args.bot, label=args.label)
    if args.json:
        print_json(token)
        return
    print(token["token"])
    tell(f"Token {token['id']}, for {_scope(token)}. `hcom tokens revoke {token['id']}` ends it.")


def list_tokens(argv: list[str], name: str | None) -> None:
    parser = Parser("tokens list", "List this device's tokens; on the owner's, every device's.", ["hcom tokens list"])
    args = _listing_arguments(parser, argv)
    tokens = [token for token in Client().tokens() if args.all or not token["revoked_at"]]
    if args.json:
        print_json(tokens)
    else:
        print_table([["ID", "DEVICE", "FOR", "MADE", "STATE", "LABEL"], *map(_token_row, tokens)])


def _token_row(token: TokenJSON) -> list[str]:
    state = "revoked" if token["revoked_at"] else "this one" if token["is_current"] else "valid"
    return [str(token["id"]), token["device"], _scope(token), date_text(token["created_at"]), state, token["label"]]


def _scope(token: TokenJSON) -> str:
    if token["agent"]:
        return f"agent {token['agent']}"
    return f"bot {token['bot']}" if token["bot"] else "the whole device"


def list_devices(argv: list[str], name: str | None) -> None:
    parser = Parser("tokens devices", "List the machines that have enrolled.", ["hcom tokens devices"])
    args = _listing_arguments(parser, argv)
    devices = [device for device in Client().devices() if args.all or not device["revoked_at"]]
    if args.json:
        print_json(devices)
    else:
        print_table([["DEVICE", "ENROLLED", "STATE", "NAME", "ACCOUNT"], *map(_device_row, devices)])


def _device_row(device: DeviceJSON) -> list[str]:
    state = "revoked" if device["revoked_at"] else "owner" if device["is_owner"] else "valid"
    return [device["id"], date_text(device["created_at"]), state, device["name"], device.get("account") or ""]


def _listing_arguments(parser: Parser, argv: list[str]) -> Namespace:
    parser.flag("--all", help="include those that have been revoked")
    parser.flag("--json", help="print JSON")
    return parser.read(argv)


def revoke(argv: list[str], name: str | None) -> None:
    parser = Parser(
        "tokens revoke",
        "Revoke a token, or all of a device's. Their open waits end at once. A device's agents are stopped.",
        ["hcom tokens revoke 7", "hcom tokens revoke BOXE"],
    )
    parser.add_argument("id", metavar="ID", help="a token's number, or a device's four letters")
    typed = parser.read(argv).id.strip()
    if typed.isascii() and typed.isdigit():
        token = Client().revoke_token(int(typed))
        print(f"Revoked token {token['id']}, for {_scope(token)} ({token['device']}).")
        if token["is_current"]:
            tell("That was this machine's own. Enrol again, or on the server's machine restart the server.")
    elif len(typed) == 4:
        print(f"Revoked device {Client().revoke_device(typed)['id']}.")
    else:
        # What was typed may be the secret itself, which must stay out of addresses and logs.
        parser.error("ID must be a token's number or a device's four letters")
