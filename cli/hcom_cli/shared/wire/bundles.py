from typing import Any, NotRequired, TypedDict

from hcom_cli.shared.wire import Time
from hcom_cli.shared.wire.drafts import HandoffDraftJSON
from hcom_cli.shared.wire.events import EventJSON
from hcom_cli.shared.wire.files import FileJSON
from hcom_cli.shared.wire.messages import SentJSON
from hcom_cli.shared.wire.openings import PointJSON
from hcom_cli.shared.wire.transcripts import ExchangeJSON
from hcom_cli.shared.wire.trees import TreeJSON


class TranscriptRefJSON(TypedDict):
    range: str
    detail: str


class RefsJSON(TypedDict):
    events: list[str]
    files: list[str]
    transcript: list[TranscriptRefJSON]


class BundleJSON(TypedDict):
    bundle_id: str
    event_id: int
    timestamp: Time
    title: str
    description: str
    created_by: str
    author_kind: str
    extends: str | None
    depth: int
    refs: RefsJSON
    event_count: int
    file_count: int
    exchange_count: int
    transcript_of: str | None
    commit: str | None
    branch: str | None
    imported: bool
    redacted: bool


class RangeJSON(TypedDict):
    range: str
    detail: str
    # Empty if there were none to be found.
    exchanges: list[ExchangeJSON]


class ExpansionJSON(BundleJSON):
    # Where the work stands. In a chain, only the last bundle has it.
    opening: list[PointJSON]
    files: list[FileJSON]
    transcript: list[RangeJSON]
    events: list[EventJSON]
    events_not_found: list[str]
    tree: NotRequired[TreeJSON | None]


class SizedBundleJSON(BundleJSON):
    tokens: int
    tokens_with_contents: int


class FilesJSON(TypedDict):
    bundle_id: str
    checkout: dict[str, Any]
    files: list[FileJSON]


class TimedDraftJSON(HandoffDraftJSON):
    # When the agent started, which says which commits and new files are its own.
    started_at: Time


class CopiesJSON(TypedDict):
    contents: list[str]


class HashesJSON(TypedDict):
    hashes: list[str]


class CreatedJSON(TypedDict):
    bundle_id: str
    event_id: int
    warnings: list[str]


class HandoffJSON(SentJSON):
    warnings: list[str]


class ImportedJSON(TypedDict):
    bundle_id: str
    imported: list[str]
    already_there: list[str]
    masked: NotRequired[int]
