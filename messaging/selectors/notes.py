"""What an exchange holds besides its prompt, answer and calls: the user's other words, plans, todos and how it ended.

A key is left out when there is nothing to say, so that a plain exchange stays small.
"""

import re
from typing import Any, cast

from hcom_cli.shared.text.notices import HCOM_SPEAKS, MAIL_HEADING, OPENING_PROMPT
from hcom_cli.shared.text.terminal import safe_line
from hcom_cli.shared.wire.transcripts import NotesJSON, TodoJSON, WordsJSON
from messaging.models.transcripts import Exchange, StepKind, StepStatus

StepRow = dict[str, Any]

# Claude Code puts the `rewakeMessage` of our hook before its text.
_OUR_PROMPTS = (HCOM_SPEAKS, f"hcom: {HCOM_SPEAKS}", MAIL_HEADING, OPENING_PROMPT)
_TODO = re.compile(r"^(?:\[(\w+)\] )?(.+)$", re.M)
_QUESTION_LENGTH = 200
_ERROR_LENGTH = 500


def is_users_prompt(exchange: Exchange) -> bool:
    return exchange.by_user and not exchange.prompt.startswith(_OUR_PROMPTS)


def notes_of(exchange: Exchange, steps: list[StepRow]) -> NotesJSON:
    def of_kind(kind: str) -> list[StepRow]:
        return [step for step in steps if step["kind"] == kind]

    notes: dict[str, Any] = {
        **({} if is_users_prompt(exchange) else _other_prompt(exchange.prompt, of_kind(StepKind.CONTEXT))),
        "undone": exchange.undone,
        "words": [_words(step) for step in of_kind(StepKind.WORDS) if step["text"] or step["command"]],
        "unread": [step["text"] for step in of_kind(StepKind.UNREAD)],
    }
    if not exchange.undone:
        notes |= {
            "plans": [{"text": s["text"], "status": s["status"]} for s in of_kind(StepKind.PLAN) if s["text"]],
            "tasks": [{"id": s["about"], "text": s["text"], "status": s["status"]} for s in of_kind(StepKind.TASK)],
            "summary": next((step["text"] for step in reversed(of_kind(StepKind.SUMMARY))), ""),
            "questions": [s["text"] for s in of_kind(StepKind.QUESTION) if s["status"] != StepStatus.ANSWERED],
            "ended": _ending(steps),
        }
    notes = {key: value for key, value in notes.items() if value}
    # An empty list is news too: it clears the one before it.
    if not exchange.undone and (lists := of_kind(StepKind.TODOS)):
        notes["todos"] = _todos(lists[-1]["text"])
    return cast(NotesJSON, notes)


def _other_prompt(prompt: str, injected: list[StepRow]) -> dict[str, str]:
    """A wake is only a nudge: the mail is what a hook showed with it."""
    shown = [prompt, *(step["text"] for step in injected)] if prompt.startswith(_OUR_PROMPTS) else []
    for text in shown:
        if mail := text.partition(MAIL_HEADING)[2].strip():
            return {"mail": mail}
    return {"notice": prompt}


def _words(step: StepRow) -> WordsJSON:
    words: WordsJSON = {"text": step["text"] or f"!{step['command']}"}
    if step["about"] and step["text"]:
        words["about"] = safe_line(step["about"], _QUESTION_LENGTH)
    return words


def _todos(text: str) -> list[TodoJSON]:
    return [{"text": todo, "status": status or StepStatus.PENDING.value} for status, todo in _TODO.findall(text)]


def _ending(steps: list[StepRow]) -> str:
    """What cut the turn short, if the agent did not go on after it."""
    for step in reversed(steps):
        match step["kind"]:
            case StepKind.ERROR:
                return f"an error: {safe_line(step['text'], _ERROR_LENGTH)}"
            case StepKind.ABORTED:
                return "an interruption by the user"
            # A command can finish after its turn was cut short, so a call does not show that the agent went on.
            case StepKind.TEXT:
                break
    return ""
