from datetime import datetime
from typing import TypedDict


class DestinationJSON(TypedDict):
    id: int
    # The URL's scheme, and at most three more of its characters.
    label: str
    kinds: list[str]
    created_at: datetime
    last_sent_at: datetime | None
    # How many events it is yet to hear of.
    waiting: int
    error: str | None
    failures: int
    retry_at: datetime | None


class TrialJSON(TypedDict):
    sent: bool
    error: str | None
