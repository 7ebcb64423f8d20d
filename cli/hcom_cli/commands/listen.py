from contextlib import suppress

from hcom_cli.acting import agent_client
from hcom_cli.arguments import Parser, seconds
from hcom_cli.client import Client
from hcom_cli.commands import peoples_mail
from hcom_cli.errors import CliError
from hcom_cli.mail import deliver_page, deliver_to_model, polls, print_mail, printer, room_in_shell
from hcom_cli.output import tell
from hcom_cli.shared.text.mail import mail_text
from hcom_cli.shared.text.terminal import json_text

_ONE_DAY = 86400
_STATUS_GRACE_SECONDS = 15


def listen(argv: list[str], name: str | None) -> None:
    parser = Parser(
        "listen",
        "Show all unread mail, waiting for some if there is none. It counts as delivered once it is printed.\n"
        "In a coding tool's shell, unless with --json, it shows one page, delivered once the model has it.\n"
        "A time-out prints nothing, and exits with 0.",
        ["hcom listen", "hcom listen 60 --json --name luna"],
    )
    parser.add_argument("seconds", nargs="?", type=seconds, metavar="SECONDS", help="how long to wait (a day)")
    parser.add_argument("--timeout", type=seconds, default=_ONE_DAY, metavar="SECONDS", help="the same")
    parser.flag("-b", help="the people's mail, which is sent to @bigboss")
    parser.flag("--json", help="print a JSON object a line")
    args = parser.read(argv)
    timeout = args.timeout if args.seconds is None else args.seconds
    if args.b:
        peoples_mail.listen(name, timeout, args.json)
        return
    client, agent = agent_client(name)
    if _deliver(client, agent, args.json):
        return
    tell(f"[Listening for messages to {agent}. Timeout: {timeout:g}s]")
    cursor = None
    for wait in polls(timeout):
        client.report_status("listening", context="listen", expires_in=int(wait) + _STATUS_GRACE_SECONDS)
        # The wait is outside the lock, so that it keeps no other reader out. One of them may get there first.
        if mail := client.get("inbox/", wait=wait or None, cursor=cursor)["results"]:
            if _deliver(client, agent, args.json):
                return
            # A model has been shown this mail, which is unread until it answers.
            cursor = mail[-1]["event_id"]
    with suppress(CliError):
        client.report_status("active", context="listen")
    tell(f"[Timeout: no messages after {timeout:g}s]")


def _deliver(client: Client, agent: str, as_json: bool) -> bool:
    """Returns whether there was mail."""
    if not as_json and (room := room_in_shell()):
        return deliver_to_model(client, print_mail, room, f"run `hcom listen 0 --name {agent}`")
    show = printer(lambda message: json_text(message) if as_json else mail_text(message, agent))
    first = page = deliver_page(client, show)
    while page and page["next"]:
        page = deliver_page(client, show)
    return first is not None


def inbox(argv: list[str], name: str | None) -> None:
    parser = Parser("inbox", "Show unread mail, and leave it unread.", ["hcom inbox", "hcom inbox --json --name luna"])
    parser.flag("-b", help="the people's mail, which is sent to @bigboss")
    parser.flag("--json", help="print a JSON object a line")
    args = parser.read(argv)
    if args.b:
        peoples_mail.show_unread(args.json)
        return
    client, agent = agent_client(name)
    message = None
    for message in client.unread():
        print(json_text(message) if args.json else mail_text(message, agent))
    if message is None:
        tell(f"No unread mail for {agent}.")
