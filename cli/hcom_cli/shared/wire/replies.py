from typing import TypedDict

from hcom_cli.shared.wire.messages import MessageJSON


class SilentJSON(TypedDict):
    name: str
    # "stopped", or "failed" if a turn has failed since the message was sent. Then no reply is to be expected.
    trouble: str | None
    reason: str


class RepliesJSON(TypedDict):
    replies: list[MessageJSON]
    # The recipients that have not replied, in this answer or an earlier one.
    silent: list[SilentJSON]
    cursor: str
