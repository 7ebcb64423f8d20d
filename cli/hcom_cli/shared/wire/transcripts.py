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


class WordsJSON(TypedDict):
    text: str
    # The question that it answers, or the call that it refuses.
    about: NotRequired[str]


class TodoJSON(TypedDict):
    text: str
    status: str


class TaskJSON(TodoJSON):
    """A todo that is new or has changed. What has not changed is empty."""

    id: str


class PlanJSON(TypedDict):
    text: str
    status: str


class RunJSON(TypedDict):
    command: str
    is_error: bool
    exit_code: int | None
    # The last lines, if it failed.
    output: str


class NotesJSON(TypedDict, total=False):
    # In place of `user`: the mail that started the turn, with its headers, or what the tool or hcom said.
    mail: str
    notice: str
    undone: bool
    # What the user typed besides the prompt.
    words: list[WordsJSON]
    # What the reader of the session file could not read.
    unread: list[str]
    # From the full level on.
    plans: list[PlanJSON]
    todos: list[TodoJSON]
    tasks: list[TaskJSON]
    summary: str
    # Those that the user has not answered.
    questions: list[str]
    # If steps of several kinds are interleaved: the key that holds each, such as `tools`.
    # `text:3` is the next three lines of `action`.
    order: list[str]
    # At the detailed level, and in a handoff: what cut the turn short.
    ended: str
    # Only in a bundle, likewise: the commands that have failed lately, as they last ran in this exchange.
    runs: list[RunJSON]


class ExchangeJSON(NotesJSON):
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
