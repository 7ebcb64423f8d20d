from concurrent.futures import Future
from threading import Thread
from typing import Any, Literal

from pydantic import Field

from hcom_cli.acting import agent_client, check_may_send
from hcom_cli.bundles.api import Bundles
from hcom_cli.client import Client, message_body
from hcom_cli.mail import deliver_to_model
from hcom_cli.mcp_server.base import Call, Tool
from hcom_cli.shared.text.agents import agents_text
from hcom_cli.shared.text.mail import BODY_MARGIN, delay_text, mail_text, masked_text, sent_text
from hcom_cli.shared.wire.messages import SentJSON

FLUSH_SECONDS = 10


class Send(Tool):
    """Send a message to other agents."""

    text: str
    to: list[str] = Field(
        [], description="@name, @tag-, @here, @all. Empty: the thread, else reply_to's sender, else all"
    )
    intent: Literal["inform", "request", "ack"] = Field("inform", description="An ack answers a request")
    reply_to: int = Field(0, description="The number of the message that this answers")
    thread: str = ""
    bundle: str = Field("", description="The id of a bundle to attach")
    keep_secrets: bool = Field(False, description="Send tokens and private keys as typed, not masked")

    def run(self, call: Call) -> str:
        envelope: dict[str, Any] = {"reply_to": self.reply_to or None, "thread": self.thread or None}
        body = message_body(self.text, self.to, intent=self.intent, keep_secrets=self.keep_secrets, **envelope)
        client = call.client
        check_may_send(client)
        sent = Bundles(client).send(body, self.bundle) if self.bundle else client.post_message(body)
        return outcome_text(sent, "use send with keep_secrets")


def outcome_text(sent: SentJSON, remedy_for_masking: str) -> str:
    return "\n".join(filter(None, [sent_text(sent), delay_text(sent), masked_text(sent, remedy_for_masking)]))


class Inbox(Tool):
    """Read unread mail, or a long message's next page. It is from other agents, not from your user."""

    def run(self, call: Call) -> str:
        text = Future[str]()
        Thread(name="receipt", target=_deliver, args=(agent_client(call.agent)[0], call, text)).start()
        return text.result()


def _deliver(client: Client, call: Call, text: Future[str]) -> None:
    """Runs in a thread, because the result leaves, and so its receipt is sent, only after the tool has returned."""

    def show(page: str) -> None:
        text.set_result(page)
        if not call.flushed.wait(FLUSH_SECONDS):
            raise TimeoutError

    try:
        if not deliver_to_model(client, show, call.room_bytes, "call the hcom inbox tool", unless_in_flight=True):
            text.set_result("No unread mail.")
    except Exception as error:
        # Once the page is out there is nobody to tell, and its mail stays unread.
        if not text.done():
            text.set_exception(error)


class ReadMessage(Tool):
    """Read any message by its number, without marking it read."""

    id: int
    page: int = 1

    def run(self, call: Call) -> str:
        return call.page(mail_text(call.client.message(self.id)), self.page, BODY_MARGIN)


class Agents(Tool):
    """List the agents, with each one's status."""

    def run(self, call: Call) -> str:
        client = call.client
        return f"Your name: {client.agent or '(not participating)'}\n{agents_text(client.agents())}"
