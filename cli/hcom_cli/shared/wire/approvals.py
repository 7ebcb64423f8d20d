from typing import TypedDict

from hcom_cli.shared.wire import Time


class OptionJSON(TypedDict):
    label: str
    description: str


class QuestionJSON(TypedDict):
    text: str
    options: list[OptionJSON]
    # Whether several options may be chosen.
    multiple: bool


class ApprovalJSON(TypedDict):
    id: str
    agent: str
    # command, edit, plan, question or other.
    kind: str
    summary: str
    # These four are empty once it has closed. The title is the agent's own claim; the text is what would happen.
    title: str
    text: str
    directory: str
    questions: list[QuestionJSON]
    # How many values in them are masked or redacted.
    hidden: int
    asked_at: Time
    # open, approved, denied or withdrawn. Questions that have their answers are approved.
    state: str
    closed_by: str
    reason: str
    # For each question, the labels that were chosen or the person's own words.
    answers: list[list[str]]
