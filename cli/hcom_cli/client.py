"""The Python API. Every answer is the REST API's JSON, and every refusal a `CliError`."""

from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import quote

from hcom_cli.transport import Transport, find_server

JSON = dict[str, Any]


def path_part(text: str) -> str:
    """Typed text as one part of a path. A dot or a slash could name another endpoint, so each gets a look-alike."""
    return quote(text.replace(".", "\u2024").replace("/", "\u2215") or " ", safe="", errors="replace")


def agent_path(name: str, below: str = "") -> str:
    return f"agents/{path_part(name)}/{below}"


def message_body(
    text: str,
    to: Sequence[str] = (),
    *,
    intent: str | None = None,
    reply_to: int | str | None = None,
    thread: str | None = None,
    sender: str | None = None,
) -> JSON:
    fields = {"to": list(to), "text": text, "intent": intent, "reply_to": reply_to, "thread": thread, "from": sender}
    return {key: value for key, value in fields.items() if value is not None}


class Client(Transport):
    """With no arguments, it finds the server and token as `hcom` does. `agent` is who it acts as."""

    def __init__(self, url: str | None = None, token: str | None = None, **options: Any) -> None:
        super().__init__(*find_server(url, token), **options)

    def start(self, name: str | None = None, **fields: Any) -> JSON:
        """Start an agent, and act as it from now on."""
        self.agent = None
        started: JSON = self.post("agents/", {"name": name, **fields})
        self.agent = started["name"]
        return started

    def stop(self, name: str, reason: str = "") -> JSON:
        stopped: JSON = self.post(agent_path(name, "stop/"), {"reason": reason})
        return stopped

    def report_status(self, status: str, **fields: Any) -> None:
        self.post(agent_path(self.agent or "", "status/"), {"status": status, **fields})

    def agents(self, **filters: Any) -> list[JSON]:
        return list(self.pages("agents/", limit=1000, **filters))

    def send(self, text: str, to: Sequence[str] = (), **envelope: Any) -> JSON:
        """`envelope` takes intent, reply_to, thread and sender."""
        sent: JSON = self.post("messages/", message_body(text, to, **envelope))
        return sent

    def message(self, event_id: int) -> JSON:
        message: JSON = self.get(f"messages/{event_id}/")
        return message

    def inbox(self, wait: float = 0) -> list[JSON]:
        """The first page of undelivered mail. It comes again until it is confirmed."""
        mail: list[JSON] = self.get("inbox/", wait=wait or None)["results"]
        return mail

    def confirm(self, event_ids: Sequence[int]) -> None:
        """Call once the mail has been shown or acted on."""
        self.post("inbox/receipts/", {"event_ids": list(event_ids)})

    def events(self, **filters: Any) -> Iterator[JSON]:
        return self.pages("events/", **filters)
