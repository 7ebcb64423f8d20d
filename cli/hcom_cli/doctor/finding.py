from typing import Literal, NamedTuple


class Finding(NamedTuple):
    check: str
    result: Literal["ok", "fault", "skipped"]
    detail: str
    # For a fault, the command that mends it.
    fix: str | None = None
