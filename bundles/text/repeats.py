"""Keeps `bundle cat` from printing a long text twice: in the opening, and again where it comes from."""

import re
from collections.abc import Sequence

from bundles.text.opening import TITLE
from hcom_cli.shared.text.mail import BODY_MARGIN
from hcom_cli.shared.wire.events import EventJSON
from hcom_cli.shared.wire.openings import PointJSON
from hcom_cli.shared.wire.transcripts import ExchangeJSON

_LONG = 160
_IN_OPENING, _IN_TRANSCRIPT = f"(see {TITLE})", "(see the mail in TRANSCRIPT)"
_MAIL_BODY = re.compile(rf"(?:^{re.escape(BODY_MARGIN)}.*\n?)+", re.M)


def without_repeats(points: Sequence[PointJSON]) -> list[PointJSON]:
    """An open request may be the mail that set the task."""
    task = {body for point in points if point["kind"] == "task" for body in _bodies(point["text"]) if len(body) > _LONG}
    return [{**point, "text": "(see the task)"} if point["text"].strip() in task else point for point in points]


class Repeats:
    def __init__(self, opening: Sequence[PointJSON]) -> None:
        self.has_opening = bool(opening)
        self.printed: dict[str, str] = {}
        for point in opening:
            self._note(point["text"], _IN_OPENING)

    def exchange(self, exchange: ExchangeJSON) -> ExchangeJSON:
        if not self.has_opening:
            return exchange
        shown = exchange.copy()
        shown["user"] = self._once(exchange["user"])
        answer = exchange.get("answer", exchange["action"])
        if (once := self._once(answer)) != answer:
            # At the normal level, the action is only the start of the answer.
            before = "" if exchange["detail"] == "normal" else exchange["action"].removesuffix(answer)
            shown["answer"], shown["action"] = once, before + once
        if "mail" in exchange:
            shown["mail"] = self._mail(exchange["mail"])
            self._note(exchange["mail"], _IN_TRANSCRIPT)
        if "words" in exchange:
            shown["words"] = [{**words, "text": self._once(words["text"])} for words in exchange["words"]]
        if "plans" in exchange:
            shown["plans"] = [{**plan, "text": self._if_latest(plan["text"], exchange)} for plan in exchange["plans"]]
        if "questions" in exchange:
            shown["questions"] = list(map(self._once, exchange["questions"]))
        if "summary" in exchange:
            shown["summary"] = self._if_latest(exchange["summary"], exchange)
        # The opening has the todos as they stand.
        if exchange["detail"] != "detailed":
            shown.pop("todos", None)
            shown.pop("tasks", None)
        return shown

    def event(self, event: EventJSON) -> EventJSON:
        text = event["data"].get("text", "")
        return event if self._once(text) == text else {**event, "data": {**event["data"], "text": self._once(text)}}

    def _if_latest(self, text: str, exchange: ExchangeJSON) -> str:
        """A plan or summary that the opening lacks has been replaced, and would mislead."""
        is_wanted = exchange["detail"] == "detailed" or text.strip() in self.printed
        return self._once(text) if is_wanted else "(a later one replaces it)"

    def _mail(self, mail: str) -> str:
        """The mail's headers stay, so that each exchange names its senders."""
        return _MAIL_BODY.sub(lambda body: self._once(_unquoted(body[0]), body[0].rstrip("\n")) + "\n", mail)

    def _note(self, text: str, place: str) -> None:
        for one in (text.strip(), *_bodies(text)):
            self.printed.setdefault(one, place)

    def _once(self, text: str, otherwise: str | None = None) -> str:
        place = self.printed.get(text.strip()) if len(text) > _LONG else None
        return place or otherwise or text


def _bodies(mail: str) -> list[str]:
    return [_unquoted(body) for body in _MAIL_BODY.findall(mail)]


def _unquoted(body: str) -> str:
    return "\n".join(line.removeprefix(BODY_MARGIN) for line in body.split("\n")).strip()
