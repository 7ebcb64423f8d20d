from typing import NotRequired, TypedDict


class ToolJSON(TypedDict):
    name: str
    is_error: bool
    file: NotRequired[str]
    command: NotRequired[str]
    input: NotRequired[str]
    output: NotRequired[str]
    exit_code: NotRequired[int]


class EditJSON(TypedDict):
    file: str
    diff: str


class FailureJSON(TypedDict):
    tool: str
    content: str


class ExchangeJSON(TypedDict):
    position: int
    timestamp: str
    detail: str
    user: str
    # The last thing that the agent said, cut short at the normal level; above it, all that it said.
    action: str
    answer: NotRequired[str]
    files: list[str]
    tools: list[ToolJSON]
    edits: NotRequired[list[EditJSON]]
    errors: NotRequired[list[FailureJSON]]
    injected: NotRequired[list[str]]
    redacted: bool


class TimelineJSON(ExchangeJSON):
    instance: str


class StoredJSON(TypedDict):
    masked: int
    # The session went on after its agent stopped. That part is not stored, and the client should send no more.
    outlived_agent: bool
