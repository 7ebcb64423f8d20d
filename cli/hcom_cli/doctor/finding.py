from typing import Literal, NamedTuple


class Finding(NamedTuple):
    check: str
    result: Literal["ok", "fault", "skipped"]
    detail: str
    # For a fault, the command that mends it, or what to do where there is none.
    fix: str | None = None
