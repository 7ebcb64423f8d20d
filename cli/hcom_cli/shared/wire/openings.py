from typing import Literal, TypedDict

PointKind = Literal[
    "task", "words", "plan", "todos", "summary", "answer", "failure", "question", "request", "stop", "file", "unread"
]


class PointJSON(TypedDict):
    """One thing that a bundle's reader must know about where the work stands."""

    kind: PointKind
    text: str
    # A few words on it: whose the task is, what the user was answering, a plan's status.
    about: str
    # The agent and exchange that it comes from. A request comes from none.
    agent: str
    position: int | None
