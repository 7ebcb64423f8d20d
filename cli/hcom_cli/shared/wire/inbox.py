from typing import TypedDict

from hcom_cli.shared.wire.messages import MailJSON


class InboxJSON(TypedDict):
    results: list[MailJSON]
    next: str | None
