from typing import NotRequired, TypedDict

from hcom_cli.shared.wire import Time

PATH_LENGTH = 1024


class ExcerptJSON(TypedDict):
    first: int
    last: int
    text: str


class FileFactsJSON(TypedDict):
    """What a bundle keeps of a file. Each is a column of BundleFile, and is copied by this name wherever it goes."""

    path: str
    given: str
    line_ranges: list[list[int]]
    size: int | None
    lines: int
    modified_at: Time | None
    executable: bool
    git_status: str
    sha256: str
    lf_sha256: str
    omitted: str
    masked: int


FILE_FACTS = tuple(FileFactsJSON.__annotations__)


class FileJSON(FileFactsJSON):
    saved: bool
    saved_sha256: str | None
    diff_sha256: str | None
    note: str
    # These three are in an expansion only.
    diff: NotRequired[str]
    excerpts: NotRequired[list[ExcerptJSON]]
    text: NotRequired[str]


class ChangeJSON(TypedDict):
    path: str
    state: str


class TreeManifestJSON(TypedDict):
    wanted: list[int]
    left_out: dict[str, str]


class ManifestJSON(TypedDict):
    wanted: list[str]
    largest_bytes: int
    not_saved: dict[str, str]
    tree: NotRequired[TreeManifestJSON]
