from typing import NotRequired, TypedDict

from hcom_cli.shared.wire import Time

_Sender = TypedDict("_Sender", {"from": str})


class MailJSON(_Sender):
    event_id: int
    timestamp: Time
    sender_kind: str
    via: str | None
    device: str | None
    intent: str
    thread: str | None
    reply_to: int | None
    reply_id: str
    text: str
    bundle_id: str | None
    retracted: bool
    redacted: bool
    # For an agent: the sender's project, if it is not the reader's.
    other_project: NotRequired[str]


class RecipientJSON(TypedDict):
    name: str
    state: str
    delivered_at: Time | None
    answer_id: int | None
    # Why its turn failed, while that lasts and it owes this request an answer.
    failure: NotRequired[str]


class MessageJSON(MailJSON):
    recipients: list[RecipientJSON]


class ReachJSON(TypedDict):
    name: str
    status: str
    # True if nothing will wake the recipient, so that the mail waits until its next turn.
    waits_for_turn: bool
    # Why its last turn failed, if its status is `failed`.
    failure: NotRequired[str]
    # True if the brake has paused the message for this recipient.
    paused: NotRequired[bool]


class SentJSON(TypedDict):
    event_id: int
    delivered_to: list[str]
    recipients: list[ReachJSON]
    bundle_id: NotRequired[str]
    # How many tokens and private keys were masked in the text, if any were.
    masked: NotRequired[int]


class RetractedJSON(TypedDict):
    event_id: int
    withdrawn_from: list[str]
    already_read_by: list[str]


class ReceiptsJSON(TypedDict):
    delivered: int


class ThreadJSON(TypedDict):
    name: str
    members: list[str]
    locked: bool
    message_count: int
    last_event_id: int
    last_message_at: Time
