from typing import TypedDict

from hcom_cli.shared.wire import Time


class PieceJSON(TypedDict):
    text: str
    marked: bool


class HitJSON(TypedDict):
    type: str
    timestamp: Time
    agent: str
    event_id: int | None
    thread: str | None
    bundle_id: str | None
    title: str | None
    position: int | None
    # Of a file in a bundle.
    path: str | None
    excerpt: list[PieceJSON]
    page: str
