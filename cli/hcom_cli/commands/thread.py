from __future__ import annotations

import math
from itertools import islice
from typing import TYPE_CHECKING

from hcom_cli.acting import client_for
from hcom_cli.arguments import Parser, count
from hcom_cli.client import path_part
from hcom_cli.mail import polls
from hcom_cli.shared.limits import LARGEST_PAGE_ROWS
from hcom_cli.shared.text.mail import mail_text
from hcom_cli.shared.text.terminal import json_text

if TYPE_CHECKING:
    from hcom_cli.shared.wire.messages import MessageJSON, ThreadJSON

_MOST_NAMED = 5


def main(argv: list[str], name: str | None) -> None:
    parser = Parser(
        "thread",
        "Read a thread as text, oldest first. Nothing is marked as read.",
        ["hcom thread pr-99", "hcom thread pr-99 --last 5 --follow"],
    )
    parser.add_argument("thread", metavar="NAME")
    parser.add_argument("--last", type=count, metavar="N", help="only the latest N")
    parser.flag("--follow", help="go on printing new messages")
    parser.flag("--json", help="print a JSON object a line")
    args = parser.read(argv)
    client = client_for(name)
    thread: ThreadJSON = client.get(f"threads/{path_part(args.thread)}/")
    if args.last:
        latest = client.messages(thread=thread["name"], order="desc", limit=min(args.last, LARGEST_PAGE_ROWS))
        messages = reversed(list(islice(latest, args.last)))
    else:
        messages = client.messages(thread=thread["name"])
    after = 0
    for message in messages:
        after = _print(message, args.json)
    for wait in polls(math.inf) if args.follow else ():
        for message in client.messages(thread=thread["name"], after=after, wait=wait):
            after = _print(message, args.json)


def _print(message: MessageJSON, as_json: bool) -> int:
    names = [one["name"] for one in message["recipients"]]
    to = ", ".join(names) if len(names) <= _MOST_NAMED else f"{len(names)} recipients"
    print(json_text(message) if as_json else f"{mail_text(message, to)}\n", flush=True)
    return message["event_id"]
