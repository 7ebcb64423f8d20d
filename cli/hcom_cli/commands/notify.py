"""A destination's URL is a credential, so no error here repeats what was typed."""

from __future__ import annotations

import re
import sys
from datetime import UTC, datetime
from getpass import getpass
from typing import TYPE_CHECKING, NoReturn

from hcom_cli.acting import client_for
from hcom_cli.arguments import Parser
from hcom_cli.errors import CliError
from hcom_cli.output import print_json, print_table
from hcom_cli.shared.text.decoding import decode_text
from hcom_cli.shared.text.terminal import age_text, duration_text

if TYPE_CHECKING:
    from hcom_cli.shared.wire.notifications import DestinationJSON


class _Parser(Parser):
    def error(self, message: str) -> NoReturn:
        super().error(re.sub(r"(?s)(unrecognized arguments|ignored explicit argument).*", r"\1", message))


def add(argv: list[str], name: str | None) -> None:
    parser = _Parser(
        "notify add",
        "Notify people through a service. Adding a URL again only sets its kinds.",
        ["hcom notify add ntfys://ntfy.example.com/TOPIC", "hcom notify add --on blocked,failed - < slack-url.txt"],
    )
    parser.add_argument("url", metavar="URL", help="an Apprise URL; - reads it from stdin, out of your shell's history")
    parser.add_argument("--on", metavar="KINDS", action="append", help="some of mail,blocked,failed,paused (all)")
    parser.flag("--json", help="print JSON")
    args = parser.read(argv)
    kinds = args.on and " ".join(args.on).replace(",", " ").split()
    added = client_for(name).add_destination(_read_url() if args.url == "-" else args.url, kinds)
    if args.json:
        print_json(added)
    else:
        print(f"Destination {added['id']}: {added['label']}, on {', '.join(added['kinds'])}.")
        print(f"Try it with `hcom notify test {added['id']}`.")


def _read_url() -> str:
    return getpass("URL: ") if sys.stdin.isatty() else decode_text(sys.stdin.buffer.read())


def list_destinations(argv: list[str], name: str | None) -> None:
    parser = _Parser("notify list", "List where notifications go, and whether they arrive.", ["hcom notify list"])
    parser.flag("--json", help="print JSON")
    args = parser.read(argv)
    destinations = list(client_for(name).destinations())
    if args.json:
        print_json(destinations)
    elif destinations:
        rows = [[str(one["id"]), one["label"], ",".join(one["kinds"]), _state(one)] for one in destinations]
        print_table([["ID", "URL", "ON", "STATE"], *rows])
    else:
        print("Nobody is notified. Add a service with `hcom notify add URL`.")


def _state(destination: DestinationJSON) -> str:
    if destination["error"]:
        state = f"Failing: {destination['error']}"
    else:
        state = f"Sent {age_text(sent)} ago." if (sent := destination["last_sent_at"]) else "Nothing sent yet."
    if destination["retry_at"]:
        pause = datetime.fromisoformat(str(destination["retry_at"])) - datetime.now(UTC)
        state += f" Next try in {duration_text(pause.total_seconds())}."
    return f"{state} {destination['waiting']} waiting." if destination["waiting"] else state


def remove(argv: list[str], name: str | None) -> None:
    parser = _Parser("notify remove", "Stop notifying a destination.", ["hcom notify remove 1"])
    parser.add_argument("id", metavar="ID", help="its number in `hcom notify list`")
    number = _number(parser, parser.read(argv).id)
    client_for(name).remove_destination(number)
    print(f"Removed destination {number}.")


def test(argv: list[str], name: str | None) -> None:
    parser = _Parser("notify test", "Send a test, and wait for the service's answer.", ["hcom notify test"])
    parser.add_argument("id", metavar="ID", nargs="?", help="its number in `hcom notify list` (by default, all)")
    typed, client = parser.read(argv).id, client_for(name)
    numbers = [one["id"] for one in client.destinations()] if typed is None else [_number(parser, typed)]
    if not numbers:
        raise CliError("There is no destination to test.", "Add one with `hcom notify add URL`.")
    failed = 0
    for number in numbers:
        error = client.test_destination(number)["error"]
        print(f"Destination {number}: {error or 'The service took the test.'}", flush=True)
        failed += bool(error)
    if failed:
        raise CliError(f"The test failed for {failed} of {len(numbers)}.")


def _number(parser: Parser, typed: str) -> int:
    if not typed.strip().isdecimal():
        parser.error("ID must be a number from `hcom notify list`")
    return int(typed.strip()[:20])
