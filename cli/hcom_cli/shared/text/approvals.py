from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from hcom_cli.shared.text.terminal import age_text, exact_line, exact_text
from hcom_cli.shared.text.wording import count_text

if TYPE_CHECKING:
    from hcom_cli.shared.wire.approvals import ApprovalJSON, QuestionJSON

_WISHES = {
    "command": "wants to run a command",
    "edit": "wants to change files",
    "plan": "wants to follow a plan",
    "question": "asks",
}
# Every line of the agent's text starts with this and none of ours does.
_MARGIN = "| "


def wish_text(approval: ApprovalJSON) -> str:
    return _WISHES.get(approval["kind"], "wants to use a tool")


def cautions(approval: ApprovalJSON) -> Iterator[str]:
    """Each way in which what is shown is not simply what would run."""
    if hidden := approval["hidden"]:
        yield (
            f"{count_text(hidden, 'value')} hidden, as a credential or by a moderator. "
            "Deny this if it could run or decode a hidden value."
        )
    if exact_text(approval["text"]) != approval["text"]:
        yield "It has control or invisible characters, which are spelled out with \\x or \\u."
    if approval["kind"] == "command" and not exact_text(approval["text"]).isascii():
        yield "It has characters outside ASCII, which can look like others."


def approval_text(approval: ApprovalJSON) -> str:
    """All of an open approval, and how to answer it. Nothing is cut."""
    key = approval["id"]
    lines = [f"[{key}] {approval['agent']} {wish_text(approval)}, {age_text(approval['asked_at'])} ago"]
    if approval["title"] not in ("", approval["text"]):
        lines.append(f"It calls this: {exact_line(approval['title'])}")
    if approval["directory"]:
        lines.append(f"In: {exact_line(approval['directory'])}")
    if approval["text"]:
        text = exact_text(approval["text"]).removesuffix("\n").split("\n")
        lines += [_MARGIN + line for line in text]
        # The text's first lines may have scrolled out of sight.
        lines += [f"That was {len(text):,} lines."] if len(text) > 1 else []
    for question in approval["questions"]:
        lines += _question_lines(question)
    lines += [f"Caution: {caution}" for caution in cautions(approval)]
    allow = f"hcom answer {key}{' ANSWER' * len(approval['questions'])}" if approval["questions"] else None
    return "\n".join([*lines, f"{allow or f'hcom approve {key}'}    or    hcom deny {key} -- REASON"])


def _question_lines(question: QuestionJSON) -> Iterator[str]:
    yield _MARGIN + exact_line(question["text"]) + (" (one or more, as in 1,2)" if question["multiple"] else "")
    for number, option in enumerate(question["options"], 1):
        yield f"{_MARGIN}  {number}. " + exact_line(": ".join(filter(None, [option["label"], option["description"]])))


def outcome_text(approval: ApprovalJSON) -> str:
    state = "answered" if approval["answers"] else approval["state"]
    said = "; ".join(", ".join(answer) for answer in approval["answers"]) or approval["reason"]
    line = f"[{approval['id']}] {approval['agent']}: {approval['summary']}\n{state.title()} by "
    return line + exact_line(f"{approval['closed_by']}: {said}" if said else f"{approval['closed_by']}.")
