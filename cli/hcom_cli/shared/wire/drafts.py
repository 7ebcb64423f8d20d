from typing import TypedDict

from hcom_cli.shared.wire.events import EventJSON


class DraftRefsJSON(TypedDict):
    events: list[str]
    files: list[str]
    transcript: list[str]


class TranscriptJSON(TypedDict):
    text: str
    range: str | None


class PreparedJSON(TypedDict):
    title: str
    description: str
    refs: DraftRefsJSON
    agent: str
    transcript: TranscriptJSON
    events: dict[str, list[EventJSON]]
    files: list[str]
    template_command: str
    note: str


class HandoffDraftJSON(TypedDict):
    refs: DraftRefsJSON
    extends: str | None
    warnings: list[str]
