"""An agent asks, and its device's person answers."""

import secrets
from collections.abc import Sequence
from typing import Any, NamedTuple

from hcom_cli.shared.text.terminal import exact_line
from hcom_cli.shared.wire.approvals import QuestionJSON
from messaging import limits
from messaging.callers import Caller, check_live
from messaging.lib.api.wire import to_json
from messaging.lib.errors import Refused
from messaging.lib.transactions import writing
from messaging.models import Approval
from messaging.redaction.withholding import withhold
from messaging.secrets.masking import mask_for_approval, mask_json, mask_secrets, mask_typed
from messaging.secrets.transcripts import mask_command
from messaging.selectors.agents import find_own_agent
from messaging.selectors.approvals import find_approval, open_approvals_of
from messaging.services.approval_states import close_approval, log_approval
from messaging.services.statuses import follow_approvals
from messaging.services.stays import check_stay

Kind, State = Approval.Kind, Approval.State
_SUMMARY_LENGTH = 300


class Asking(NamedTuple):
    kind: str
    summary: str
    content: dict[str, Any]


def screen_asking(
    caller: Caller,
    *,
    kind: str,
    title: str = "",
    text: str = "",
    directory: str = "",
    questions: Sequence[QuestionJSON] = (),
) -> Asking:
    """Call before taking the write lock."""
    if bool(questions) != (kind == Kind.QUESTION):
        raise Refused("invalid", "`questions` go with the kind `question`, which needs at least one.")
    if not (questions or text.strip() or (kind == Kind.OTHER and title.strip())):
        raise Refused("invalid", "There is nothing to approve.", "Give the command, diff or plan as `text`.")
    content = {"title": title, "text": text, "directory": directory, "questions": list(questions)}
    if len(to_json(content)) > limits.APPROVAL_BYTES:
        detail = f"An approval holds at most {limits.APPROVAL_BYTES // limits.MIB} MiB, since it is never cut."
        raise Refused("too_large", detail, "Ask in smaller steps.", 413)
    content = withhold(content, caller.acting_agent().pk)
    return Asking(kind, _summary(kind, content), mask_json(content, mask_for_approval)[0])


def _summary(kind: str, content: dict[str, Any]) -> str:
    if kind == Kind.COMMAND:
        gist = mask_command(content["text"]).text
    elif kind == Kind.QUESTION:
        gist = mask_secrets(content["questions"][0]["text"]).text
    else:
        # Never the text, which may be the diff of a file of secrets.
        gist = mask_secrets(content["title"]).text or {"edit": "An edit", "plan": "A plan"}.get(kind, "A tool's call")
    line = exact_line(gist.strip()[: _SUMMARY_LENGTH + 1])
    return line if len(line) <= _SUMMARY_LENGTH else f"{line[:_SUMMARY_LENGTH]}..."


def ask(caller: Caller, asking: Asking, stay: str = "") -> Approval:
    """The agent is blocked until this is answered or withdrawn."""
    with writing():
        agent = find_own_agent(caller.device_id, caller.acting_agent().name)
        check_live(agent)
        check_stay(agent, stay)
        if open_approvals_of(agent).count() >= limits.OPEN_APPROVALS_PER_AGENT:
            detail = f"{agent.name} already waits for {limits.OPEN_APPROVALS_PER_AGENT} answers."
            raise Refused("too_many_approvals", detail, "Withdraw some, or wait for them.", 409)
        while Approval.objects.filter(key=(key := secrets.token_hex(3))).exists():
            pass
        approval = Approval.objects.create(key=key, agent=agent, **asking._asdict())
        log_approval(approval, "asked")
        follow_approvals(agent)
    return approval


def withdraw(caller: Caller, key: str, reason: str = "") -> Approval:
    """The asker no longer needs an answer. One that came first stands."""
    if caller.user:
        raise Refused("forbidden", "Only the device that asked can withdraw.", "Deny it instead.", 403)
    reason = mask_typed(withhold(reason)).text
    with writing():
        approval = find_approval(caller, key)
        if approval.state == State.OPEN:
            close_approval(approval, State.WITHDRAWN, approval.agent.name, reason)
            follow_approvals(approval.agent)
    return approval


def approve(caller: Caller, key: str, answers: Sequence[Sequence[str]] = ()) -> Approval:
    """`answers` has, for each question, the labels of the chosen options or the person's own words."""
    given = [[answer for answer in chosen if answer.strip()] for chosen in answers]
    return _decide(caller, key, State.APPROVED, "", mask_json(withhold(given), mask_typed)[0])


def deny(caller: Caller, key: str, reason: str = "") -> Approval:
    if len(reason) > limits.ANSWER_LENGTH:
        raise Refused("too_large", f"A reason has at most {limits.ANSWER_LENGTH:,} characters.", status=413)
    return _decide(caller, key, State.DENIED, mask_typed(withhold(reason.strip())).text, [])


def _decide(caller: Caller, key: str, state: str, reason: str, answers: list[list[str]]) -> Approval:
    caller.check_is_person("answer an approval")
    by = caller.user.get_username() if caller.user else f"{caller.os_user[:100] or 'script'} on {caller.device_id}"
    with writing():
        approval = find_approval(caller, key)
        if approval.state == State.OPEN:
            if state == State.APPROVED:
                _check_answers(approval, answers)
            approval.answers = answers
            close_approval(approval, state, by, reason)
            follow_approvals(approval.agent)
        # The same answer again is a retry, or a second tap.
        elif (approval.state, approval.closed_by, approval.reason, approval.answers) != (state, by, reason, answers):
            detail = f"Approval {approval.key} was already {approval.state} by {approval.closed_by}."
            raise Refused("already_closed", detail, status=409)
    return approval


def _check_answers(approval: Approval, answers: list[list[str]]) -> None:
    questions: list[QuestionJSON] = approval.content["questions"]
    if answers and not questions:
        raise Refused("bad_answer", f"Approval {approval.key} has no questions.", "Approve it or deny it.")
    if len(answers) != len(questions) or not all(answers):
        hint = "" if any(answers) else f"In a terminal: `hcom answer {approval.key} ANSWER ...`."
        raise Refused("bad_answer", f"Give one answer to each question; it has {len(questions)}.", hint)
    for number, (question, chosen) in enumerate(zip(questions, answers, strict=True), 1):
        if len(chosen) > 1 and not question["multiple"]:
            raise Refused("bad_answer", f"Question {number} takes one answer.")
        if sum(map(len, chosen)) > limits.ANSWER_LENGTH:
            raise Refused("too_large", f"An answer has at most {limits.ANSWER_LENGTH:,} characters.", status=413)
