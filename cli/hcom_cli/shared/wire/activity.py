from typing import TypedDict


class ActivityItemJSON(TypedDict):
    # An item comes again for a while, with the same id, and its text may have grown.
    id: str
    # prompt, result, status, life, message, bundle, or the kind of a transcript's step.
    kind: str
    text: str


class ActivityJSON(TypedDict):
    items: list[ActivityItemJSON]
    status: str
    # False if the caller may not read the agent's transcript, and so gets only what is in the log.
    has_transcript: bool
    has_more: bool
    cursor: str
