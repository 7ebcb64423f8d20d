"""`inbox -b` and `listen -b`: the mail for @bigboss, which all people share with the browser's inbox."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from hcom_cli.acting import person_client
from hcom_cli.client import Client
from hcom_cli.mail import polls, print_mail
from hcom_cli.output import tell
from hcom_cli.shared.text.mail import mail_text
from hcom_cli.shared.text.terminal import json_text

if TYPE_CHECKING:
    from hcom_cli.shared.wire.inbox import InboxJSON
    from hcom_cli.shared.wire.messages import MailJSON


def show_unread(as_json: bool) -> None:
    mail: MailJSON | None = None
    unread: Iterator[MailJSON] = Client().pages("inbox/people/")
    for mail in unread:
        _print(mail, as_json)
    if mail is None:
        tell("No unread mail for bigboss.")


def listen(name: str | None, timeout: float, as_json: bool) -> None:
    client = person_client(name, "take the people's mail")
    if _deliver(client, 0, as_json):
        return
    tell(f"[Listening for messages to bigboss. Timeout: {timeout:g}s]")
    if not any(_deliver(client, wait, as_json) for wait in polls(timeout)):
        tell(f"[Timeout: no messages after {timeout:g}s]")


def _deliver(client: Client, wait: float, as_json: bool) -> bool:
    """Returns whether there was mail."""
    page: InboxJSON = client.get("inbox/people/", wait=wait)
    has_mail = bool(page["results"])
    while page["results"]:
        for mail in page["results"]:
            _print(mail, as_json)
        client.post("inbox/people/receipts/", {"event_ids": [mail["event_id"] for mail in page["results"]]})
        page = client.get("inbox/people/")
    return has_mail


def _print(mail: MailJSON, as_json: bool) -> None:
    print_mail(json_text(mail) if as_json else mail_text(mail, "bigboss"))
