"""Where the work stands: what a bundle opens with.

It is worked out from frozen exchanges and from nothing else, so it holds no text of its own: what is masked, redacted
or left out of them is missing from it too. A handoff's ancestors count as well.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import accumulate
from typing import Any, NamedTuple

from bundles import limits
from bundles.models import Bundle
from bundles.selectors.bundles import chain_of
from bundles.selectors.events import events_of
from bundles.selectors.exchanges import standing_exchanges
from hcom_cli.shared.text.exchanges import todos_text, unread_text
from hcom_cli.shared.text.terminal import safe_line
from hcom_cli.shared.wire.openings import PointJSON, PointKind
from hcom_cli.shared.wire.transcripts import ExchangeJSON, TodoJSON
from messaging.selectors.failures import RECENT_EXCHANGES

_FAILURES = 3
# A reply this short means little without the question.
_SHORT_REPLY, _QUESTION_LENGTH = 80, 160
_BARE_COMMAND = re.compile(r"/[\w:-]+")
_CLOSED = ("completed", "cancelled")
_STATES = {
    "active": "Its turn was still going on.",
    "listening": "It had finished its turn.",
    "blocked": "It was waiting for its user to allow or answer something.",
    "failed": "Its last turn had failed.",
    "inactive": "It had gone silent.",
    "stopped": "Its session had ended.",
}


class Turn(NamedTuple):
    agent: str
    exchange: ExchangeJSON

    def point(self, kind: PointKind, text: str, about: str = "") -> PointJSON:
        return {"kind": kind, "text": text, "about": about, "agent": self.agent, "position": self.exchange["position"]}


def opening_of(bundle: Bundle, seen_from: str | None) -> list[PointJSON]:
    """Empty for a bundle that has no exchanges, or that a release without openings made."""
    if not bundle.opening:
        return []
    is_handoff, status = bundle.opening["handoff"], bundle.opening["status"]
    turns = _turns(_lineage(bundle) if is_handoff else [bundle])
    points = [*_task_and_words(turns), *_plans(turns), *_todos(turns), *_summary(turns), *_answer(turns)]
    points += [
        *_failures(turns),
        *_questions(turns),
        *_requests(bundle, bundle.opening, seen_from),
        *_stop(bundle, status, turns, seen_from),
    ]
    return [*points, *(_edited(turns) if is_handoff else ()), *_unread(turns)]


def standing_of(turns: list[Turn]) -> list[PointJSON]:
    """The part of an opening that an agent's page shows while it works."""
    return [*_plans(turns), *_todos(turns), *_failures(turns), *_questions(turns)]


def _lineage(bundle: Bundle) -> list[Bundle]:
    """Oldest first. Of a chain that is too large to be read whole, the newest."""
    chain = list(chain_of(bundle))
    sizes = accumulate(one.size for one in chain)
    return [one for one, size in zip(chain, sizes, strict=True) if size <= limits.CHAIN_BYTES][::-1]


def _turns(bundles: Sequence[Bundle]) -> list[Turn]:
    """The exchanges that stand, each as it was last frozen, in the order of the work."""
    copies: dict[tuple[Any, int, str], ExchangeJSON] = {}
    frozen = standing_exchanges(bundles)
    for bundle in bundles:
        for exchange in frozen[bundle.pk]:
            place = (bundle.transcript_of, bundle.event.device_id), exchange["position"], exchange["timestamp"]
            # A range that was chosen with less detail takes nothing away.
            is_chosen = not (bundle.opening and bundle.opening["handoff"])
            copies[place] = copies[place] | exchange if is_chosen and place in copies else exchange
    # Machines' clocks differ, so agents take turns as their bundles do. One agent's exchanges can come in any order.
    of_agent = defaultdict(list)
    for owner, position, timestamp in sorted(copies, key=lambda place: (place[1], datetime.fromisoformat(place[2]))):
        of_agent[owner].append(copies[owner, position, timestamp])
    queues = {owner: iter(exchanges) for owner, exchanges in of_agent.items()}
    turns = [Turn(owner[0], next(queues[owner])) for owner, _, _ in copies]
    return [turn for turn in turns if not turn.exchange.get("undone")]


def _task_and_words(turns: list[Turn]) -> list[PointJSON]:
    said: list[PointJSON] = []
    asked = ""
    tasks = []
    for turn in turns:
        exchange, prompt = turn.exchange, turn.exchange["user"]
        if prompt:
            said.append(turn.point("words", prompt, asked if len(prompt) <= _SHORT_REPLY else ""))
            tasks += [] if _BARE_COMMAND.fullmatch(prompt) else [said[-1]]
        elif exchange.get("mail", "").startswith("[request"):
            tasks.append(turn.point("task", exchange["mail"], "from mail, not from the user"))
        said += [turn.point("words", words["text"], words.get("about", "")) for words in exchange.get("words", ())]
        asked = _closing_question(_answer_of(exchange))
    # "Go on" need be said only once, and where it was last said.
    latest = {
        (point["text"], point["about"]): point for point in said if not tasks or point["text"] != tasks[0]["text"]
    }
    words = [point for point in said if latest.get((point["text"], point["about"])) is point]
    for task in tasks[:1]:
        task.update({"kind": "task", "about": "in the user's words"} if task["kind"] == "words" else {})
    return [*tasks[:1], *words]


def _closing_question(answer: str) -> str:
    last_sentence = answer.strip().rstrip("*_").rpartition("\n")[2].rpartition(". ")[2]
    return f"asked: {safe_line(last_sentence, _QUESTION_LENGTH)}" if last_sentence.endswith("?") else ""


def _plans(turns: list[Turn]) -> list[PointJSON]:
    """The last that was approved, and the last of all if that is another."""
    plans = [turn.point("plan", one["text"], one["status"]) for turn in turns for one in turn.exchange.get("plans", ())]
    approved = [plan for plan in plans if plan["about"] == "approved"][-1:]
    return [*approved, *(plan for plan in plans[-1:] if plan not in approved)]


def _todos(turns: list[Turn]) -> list[PointJSON]:
    todos: dict[object, TodoJSON] = {}
    last = None
    for turn in turns:
        if "todos" not in turn.exchange and "tasks" not in turn.exchange:
            continue
        # A successor's own list replaces the one that it was handed.
        if last and last.agent != turn.agent:
            todos = {}
        if "todos" in turn.exchange:
            todos = {key: todo for key, todo in todos.items() if isinstance(key, str)}
            todos.update(enumerate(turn.exchange["todos"]))
        for task in turn.exchange.get("tasks", ()):
            known = todos.get(task["id"], {"text": "", "status": "pending"})
            todos[task["id"]] = {"text": task["text"] or known["text"], "status": task["status"] or known["status"]}
        last = turn
    still_open = [todo for todo in todos.values() if todo["text"] and todo["status"] not in _CLOSED]
    done = sum(todo["status"] == "completed" for todo in todos.values())
    return (
        [last.point("todos", todos_text(still_open), f"{done} more done" if done else "")]
        if last and still_open
        else []
    )


def _summary(turns: list[Turn]) -> list[PointJSON]:
    return [turn.point("summary", turn.exchange["summary"]) for turn in turns if "summary" in turn.exchange][-1:]


def _answer_of(exchange: ExchangeJSON) -> str:
    return exchange.get("answer", exchange["action"])


def _answer(turns: list[Turn]) -> list[PointJSON]:
    return [turn.point("answer", answer) for turn in turns if (answer := _answer_of(turn.exchange))][-1:]


def _failures(turns: list[Turn]) -> list[PointJSON]:
    failing: dict[str, PointJSON] = {}
    for turn in turns[-RECENT_EXCHANGES:]:
        for run in turn.exchange.get("runs", ()):
            failing.pop(run["command"], None)
            if run["is_error"]:
                code = "" if run["exit_code"] is None else f"exit code {run['exit_code']}"
                failing[run["command"]] = turn.point("failure", f"$ {run['command']}\n{run['output']}", code)
    return list(failing.values())[-_FAILURES:]


def _questions(turns: list[Turn]) -> list[PointJSON]:
    """A prompt that the user typed later is taken for their answer."""
    points: list[PointJSON] = []
    for turn in turns:
        points = [] if turn.exchange["user"] else points
        points += [turn.point("question", question) for question in turn.exchange.get("questions", ())]
    return points


def _requests(bundle: Bundle, facts: dict[str, Any], seen_from: str | None) -> Iterator[PointJSON]:
    owed, awaited = set(facts["owed"]), set(facts["awaited"])
    for event in events_of([bundle], seen_from)[bundle.pk] if owed or awaited else ():
        data = event["data"]
        if event["id"] in owed | awaited and not data.get("retracted"):
            to = f"to {', '.join(data.get('delivered_to', ()))}"
            about = f"message #{event['id']} from {event['instance']}{'' if event['id'] in owed else f' {to}'}"
            yield {"kind": "request", "text": data.get("text", ""), "about": about, "agent": "", "position": None}


def _stop(bundle: Bundle, status: str, turns: list[Turn], seen_from: str | None) -> Iterator[PointJSON]:
    for turn in turns[-1:]:
        ended = turn.exchange.get("ended")
        reasons = [f"Its last turn ended with {ended.rstrip('.')}."] if ended else []
        if status == "active" and not ended and bundle.created_by.partition(":")[0] == bundle.transcript_of:
            reasons.append("It handed the work over itself.")
        elif status == "failed" and (failure := _failure(bundle, seen_from)):
            reasons.append(f"It failed: {failure.rstrip('.')}.")
        elif status in _STATES and not (ended and status in ("active", "listening", "failed")):
            reasons.append(_STATES[status])
        if reasons:
            yield turn.point("stop", " ".join(reasons))


def _failure(bundle: Bundle, seen_from: str | None) -> str:
    statuses = (event["data"] for event in events_of([bundle], seen_from)[bundle.pk] if event["type"] == "status")
    return next(reversed([str(one.get("detail", "")) for one in statuses if one.get("status") == "failed"]), "")


def _edited(turns: list[Turn]) -> list[PointJSON]:
    """Each file once, the last edited last."""
    points: dict[str, PointJSON] = {}
    for turn in turns:
        for path in turn.exchange["files"]:
            points.pop(path, None)
            points[path] = turn.point("file", path)
    return list(points.values())


def _unread(turns: list[Turn]) -> list[PointJSON]:
    unread = [what for turn in turns for what in turn.exchange.get("unread", ())]
    return (
        [{"kind": "unread", "text": unread_text(unread), "about": "", "agent": "", "position": None}] if unread else []
    )
