"""The Python API. Every answer is the REST API's JSON, and every refusal a `CliError`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, cast
from urllib.parse import quote

from hcom_cli.shared.limits import LARGEST_PAGE_ROWS
from hcom_cli.transport import Transport, find_server

# Only mypy needs the wire's types, and building them would slow every command.
if TYPE_CHECKING:
    from hcom_cli.edit_diffs import Edit
    from hcom_cli.shared.wire.agents import AgentJSON, ServerJSON
    from hcom_cli.shared.wire.approvals import ApprovalJSON
    from hcom_cli.shared.wire.brake import ReleasedJSON
    from hcom_cli.shared.wire.events import EventJSON, SubscriptionJSON
    from hcom_cli.shared.wire.inbox import InboxJSON
    from hcom_cli.shared.wire.messages import MailJSON, MessageJSON, RetractedJSON, SentJSON
    from hcom_cli.shared.wire.notifications import DestinationJSON, TrialJSON
    from hcom_cli.shared.wire.search import HitJSON
    from hcom_cli.shared.wire.tokens import DeviceJSON, LoginLinkJSON, NewTokenJSON, TokenJSON
    from hcom_cli.shared.wire.transcripts import ExchangeJSON, StoredJSON, TimelineJSON

# The body of a request. Answers have the types of `hcom_cli.shared.wire`.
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
    keep_secrets: bool = False,
) -> JSON:
    """What has its default is left out, so that a server too old to know a key still takes the message."""
    envelope = {"intent": intent, "reply_to": reply_to, "thread": thread, "from": sender}
    return _without_none({"to": list(to), "text": text, **envelope, "keep_secrets": keep_secrets or None})


def _without_none(fields: JSON) -> JSON:
    return {key: value for key, value in fields.items() if value is not None}


class Client(Transport):
    """With no arguments, it finds the server and token as `hcom` does. `agent` is who it acts as.

    A method that returns an iterator fetches a page at a time, and takes its endpoint's parameters as keywords.
    """

    def __init__(self, url: str | None = None, token: str | None = None, **options: Any) -> None:
        super().__init__(*find_server(url, token), **options)

    def status(self) -> ServerJSON:
        return cast("ServerJSON", self.get("status/"))

    def start(self, name: str | None = None, **fields: Any) -> AgentJSON:
        """Start an agent, and act as it from now on."""
        self.agent = None
        started: AgentJSON = self.post("agents/", {"name": name, **fields})
        self.agent = started["name"]
        return started

    def stop(self, name: str, reason: str = "") -> AgentJSON:
        return cast("AgentJSON", self.post(agent_path(name, "stop/"), {"reason": reason}))

    def kill(self, name: str, reason: str = "") -> AgentJSON:
        """Stop an agent whose process you are about to end. An agent may kill only what it spawned."""
        return cast("AgentJSON", self.post(agent_path(name, "kill/"), {"reason": reason}))

    def release(self, name: str) -> ReleasedJSON:
        """As a person, let the paused loops that an agent is in go on."""
        return cast("ReleasedJSON", self.post(agent_path(name, "release/")))

    def report_status(self, status: str, **fields: Any) -> None:
        self.post(agent_path(self.agent or "", "status/"), {"status": status, **fields})

    def find_agent(self, name: str) -> AgentJSON:
        return cast("AgentJSON", self.get(agent_path(name)))

    def agents(self, **filters: Any) -> list[AgentJSON]:
        return list(self.pages("agents/", limit=LARGEST_PAGE_ROWS, **filters))

    def send(self, text: str, to: Sequence[str] = (), **envelope: Any) -> SentJSON:
        """`envelope` takes intent, reply_to, thread, sender and keep_secrets."""
        return self.post_message(message_body(text, to, **envelope))

    def post_message(self, body: JSON) -> SentJSON:
        return cast("SentJSON", self.post("messages/", body))

    def message(self, event_id: int) -> MessageJSON:
        return cast("MessageJSON", self.get(f"messages/{event_id}/"))

    def messages(self, **filters: Any) -> Iterator[MessageJSON]:
        return self.pages("messages/", **filters)

    def retract(self, event_id: int) -> RetractedJSON:
        return cast("RetractedJSON", self.post(f"messages/{event_id}/retract/"))

    def open_requests(self, side: str = "owed") -> Iterator[MessageJSON]:
        """The requests that lack an answer: those `owed` by the caller, or `awaited`."""
        return self.pages("requests/", side=side)

    def inbox(self, wait: float = 0) -> list[MailJSON]:
        """The first page of undelivered mail. Mail comes again until it is confirmed."""
        return self.inbox_page(wait)["results"]

    def inbox_page(self, wait: float = 0) -> InboxJSON:
        """As `inbox`, with `next` to say whether there is more."""
        return cast("InboxJSON", self.get("inbox/", wait=wait or None))

    def unread(self, *, brake: bool = False) -> Iterator[MailJSON]:
        """With `brake`, the mail of a paused loop is left out."""
        return self.pages("inbox/", brake=brake or None)

    def confirm(self, event_ids: Sequence[int]) -> None:
        """Call once the mail has been shown or acted on."""
        self.post("inbox/receipts/", {"event_ids": list(event_ids)})

    def ask(self, title: str, *, kind: str, text: str = "", edits: Sequence[Edit] = (), **fields: Any) -> ApprovalJSON:
        """Ask this device's person. `edits` are added to the text as a diff. `fields`: directory, questions, stay."""
        if edits:
            from hcom_cli.edit_diffs import diff_of_edits

            text = "\n".join(filter(None, [text, diff_of_edits(edits)]))
        return cast("ApprovalJSON", self.post("approvals/", {"kind": kind, "title": title, "text": text, **fields}))

    def approval(self, approval_id: str, wait: float = 0) -> ApprovalJSON:
        """Waits that long while its state is `open`. Only `approved` means yes."""
        return cast("ApprovalJSON", self.get(f"approvals/{path_part(approval_id)}/", wait=wait or None))

    def approvals(self) -> Iterator[ApprovalJSON]:
        return self.pages("approvals/")

    def approve(self, approval_id: str, answers: Sequence[Sequence[str]] = ()) -> ApprovalJSON:
        return self._close_approval(approval_id, "approve", {"answers": answers})

    def deny(self, approval_id: str, reason: str = "") -> ApprovalJSON:
        return self._close_approval(approval_id, "deny", {"reason": reason})

    def withdraw(self, approval_id: str, reason: str = "") -> ApprovalJSON:
        return self._close_approval(approval_id, "withdraw", {"reason": reason})

    def _close_approval(self, approval_id: str, how: str, body: JSON) -> ApprovalJSON:
        return cast("ApprovalJSON", self.post(f"approvals/{path_part(approval_id)}/{how}/", body))

    def events(self, **filters: Any) -> Iterator[EventJSON]:
        return self.pages("events/", **filters)

    def subscribe(self, filters: dict[str, list[str]], *, once: bool = False) -> SubscriptionJSON:
        return cast("SubscriptionJSON", self.post("subscriptions/", {"filters": filters, "once": once}))

    def subscriptions(self) -> Iterator[SubscriptionJSON]:
        return self.pages("subscriptions/")

    def unsubscribe(self, subscription_id: str) -> None:
        self.request("DELETE", f"subscriptions/{path_part(subscription_id)}/")

    def search(self, words: str, **filters: Any) -> Iterator[HitJSON]:
        return self.pages("search/", q=words, **filters)

    def transcript(self, agent: str, **filters: Any) -> Iterator[ExchangeJSON]:
        return self.pages(agent_path(agent, "transcript/"), **filters)

    def timeline(self, **filters: Any) -> Iterator[TimelineJSON]:
        """The exchanges of all this device's agents."""
        return self.pages("transcripts/", **filters)

    def upload_transcript(self, agent: str, body: JSON) -> StoredJSON:
        return cast("StoredJSON", self.post(agent_path(agent, "transcript/"), body))

    def create_token(
        self, *, agent: str | None = None, bot: str | None = None, label: str | None = None
    ) -> NewTokenJSON:
        return cast("NewTokenJSON", self.post("tokens/", _without_none({"agent": agent, "bot": bot, "label": label})))

    def tokens(self) -> Iterator[TokenJSON]:
        return self.pages("tokens/")

    def revoke_token(self, token_id: int) -> TokenJSON:
        return cast("TokenJSON", self.post(f"tokens/{token_id}/revoke/"))

    def devices(self) -> Iterator[DeviceJSON]:
        return self.pages("devices/")

    def revoke_device(self, device_id: str) -> DeviceJSON:
        return cast("DeviceJSON", self.post(f"devices/{path_part(device_id)}/revoke/"))

    def add_destination(self, url: str, kinds: Sequence[str] | None = None) -> DestinationJSON:
        """Notify people through the service that an Apprise URL names."""
        return cast("DestinationJSON", self.post("notifications/", _without_none({"url": url, "kinds": kinds})))

    def destinations(self) -> Iterator[DestinationJSON]:
        return self.pages("notifications/")

    def remove_destination(self, destination_id: int) -> None:
        self.request("DELETE", f"notifications/{destination_id}/")

    def test_destination(self, destination_id: int) -> TrialJSON:
        return cast("TrialJSON", self.post(f"notifications/{destination_id}/test/"))

    def login_link(self) -> LoginLinkJSON:
        return cast("LoginLinkJSON", self.post("login-links/"))
