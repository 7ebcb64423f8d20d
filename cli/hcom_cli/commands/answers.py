from __future__ import annotations

from typing import TYPE_CHECKING

from hcom_cli.acting import client_for
from hcom_cli.arguments import Parser, event_id
from hcom_cli.client import Client
from hcom_cli.output import print_json
from hcom_cli.shared.text.mail import mail_text
from hcom_cli.shared.text.terminal import age_text, safe_line

if TYPE_CHECKING:
    from hcom_cli.shared.wire.messages import MessageJSON, RecipientJSON


def requests(argv: list[str], name: str | None) -> None:
    parser = Parser(
        "requests",
        "List the requests that you owe an answer to, and those that you wait for an answer to.\n"
        "With no agent, those owed are the ones to @bigboss.",
        ["hcom requests", "hcom requests -b", "hcom requests --json --name luna"],
    )
    parser.flag("-b", help="the people's, even where this would act as an agent")
    parser.flag("--json", help="print JSON, with the keys owed and awaited")
    args = parser.read(argv)
    client = Client() if args.b else client_for(name)
    sides = {side: list(client.open_requests(side)) for side in ("owed", "awaited")}
    if args.json:
        print_json(sides)
        return
    print(f"You owe an answer ({len(sides['owed'])}):")
    for request in sides["owed"]:
        print(_request_line(request, f"from {request['from']}"))
    print(f"You wait for an answer ({len(sides['awaited'])}):")
    for request in sides["awaited"]:
        silent = [f"{one['name']} ({_state(one)})" for one in request["recipients"] if not one["answer_id"]]
        print(_request_line(request, f"to {', '.join(silent)}"))


def _state(recipient: RecipientJSON, note: str = "") -> str:
    failure = f", failed: {safe_line(recipient['failure'], 100)}" if "failure" in recipient else ""
    return f"{recipient['state']}{note}{failure}"


def _request_line(request: MessageJSON, who: str) -> str:
    return (
        f"  #{request['event_id']} {who}, {age_text(request['timestamp'])} ago: {safe_line(request['text'][:999], 80)}"
    )


def receipts(argv: list[str], name: str | None) -> None:
    parser = Parser(
        "receipts",
        "Show a whole message, and each recipient's state: queued, paused, delivered, answered or withdrawn.",
        ["hcom receipts 42"],
    )
    parser.add_argument("id", type=event_id, metavar="ID", help="the message's event id")
    parser.flag("--json", help="print JSON")
    args = parser.read(argv)
    message = client_for(name).message(args.id)
    if args.json:
        print_json(message)
        return
    print(mail_text(message))
    for one in message["recipients"]:
        note = f" {age_text(one['delivered_at'])} ago" if one["delivered_at"] else ""
        print(f"{one['name']}: " + _state(one, f" in #{one['answer_id']}" if one["answer_id"] else note))
    if not message["recipients"]:
        print("It had no recipients.")


def retract(argv: list[str], name: str | None) -> None:
    parser = Parser(
        "retract",
        "Withdraw your message from those who have not seen it, and tell those who have. The log keeps it, marked.",
        ["hcom retract 42"],
    )
    parser.add_argument("id", type=event_id, metavar="ID", help="the message's event id")
    parser.flag("--json", help="print JSON")
    args = parser.read(argv)
    outcome = client_for(name).retract(args.id)
    if args.json:
        print_json(outcome)
        return
    print(f"Retracted #{args.id}.")
    for label, names in (
        ("Withdrawn from", outcome["withdrawn_from"]),
        ("Already read by", outcome["already_read_by"]),
    ):
        if names:
            print(f"{label}: {', '.join(names)}")
