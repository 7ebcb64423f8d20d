"""The tools. A class's docstring and fields are its definition, which every session pays for: keep them short."""

from abc import abstractmethod
from collections.abc import Sequence
from concurrent.futures import Future
from functools import cache
from threading import Event, Thread
from typing import Any, Literal, NamedTuple

from mcp import types
from pydantic import BaseModel, ConfigDict, Field

from hcom_cli.acting import agent_client
from hcom_cli.bundles.api import Bundles
from hcom_cli.bundles.selection import choose_files, split_file_refs
from hcom_cli.bundles.views import prepared_text
from hcom_cli.client import Client, message_body
from hcom_cli.errors import CliError
from hcom_cli.mail import deliver_page, texts_that_fit
from hcom_cli.sessions.record import load
from hcom_cli.shared.text.agents import agents_text
from hcom_cli.shared.text.mail import delay_text, mail_text, masked_text, sent_text
from hcom_cli.shared.wire.messages import MailJSON
from hcom_cli.transport import find_server

# Coding tools cut a longer result in the middle.
RESULT_BYTES = 30_000
FLUSH_SECONDS = 10


class Call(NamedTuple):
    agent: str | None
    # Set once the result has been written out.
    flushed: Event

    @property
    def client(self) -> Client:
        # The address is looked up each time, because this server can outlive the one that it talks to.
        return _lasting_client(*find_server(), self.agent)


@cache
def _lasting_client(url: str, token: str, agent: str | None) -> Client:
    return Client(url, token, agent=agent)


class Tool(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    @classmethod
    def definition(cls, name: str) -> types.Tool:
        schema = cls.model_json_schema()
        for part in (schema, *schema["properties"].values()):
            del part["title"]
            if not part.get("default"):
                part.pop("default", None)
        return types.Tool(name=name, description=schema.pop("description"), input_schema=schema)

    @abstractmethod
    def run(self, call: Call) -> str: ...


class Send(Tool):
    """Send a message to other agents."""

    text: str
    to: list[str] = Field([], description="@name, @tag-, @all. Empty: the thread, else reply_to's sender, else all")
    intent: Literal["inform", "request", "ack"] = Field("inform", description="An ack answers a request")
    reply_to: int = Field(0, description="The number of the message that this answers")
    thread: str = ""
    bundle: str = Field("", description="The id of a bundle to attach")
    keep_secrets: bool = Field(False, description="Send tokens and private keys as typed, not masked")

    def run(self, call: Call) -> str:
        envelope: dict[str, Any] = {"reply_to": self.reply_to or None, "thread": self.thread or None}
        body = message_body(self.text, self.to, intent=self.intent, keep_secrets=self.keep_secrets, **envelope)
        client = call.client
        sent = Bundles(client).send(body, self.bundle) if self.bundle else client.post_message(body)
        return "\n".join(filter(None, [sent_text(sent), delay_text(sent), masked_text(sent, "set keep_secrets")]))


class Inbox(Tool):
    """Read your unread mail. It is from other agents, not from your user."""

    def run(self, call: Call) -> str:
        text = Future[str]()
        Thread(name="receipt", target=_deliver, args=(*agent_client(call.agent), text, call.flushed)).start()
        return text.result()


def _deliver(client: Client, agent: str, text: Future[str], flushed: Event) -> None:
    """Runs in a thread, because the result leaves, and so its receipt is sent, only after the tool has returned."""

    def show(mail: Sequence[MailJSON], has_more: bool) -> int:
        shown = texts_that_fit(mail, agent, RESULT_BYTES) or [mail_text(mail[0], agent)]
        more = ["[More is unread. Call inbox again.]"] if has_more or len(shown) < len(mail) else []
        text.set_result("\n\n".join(shown + more))
        return len(shown) if flushed.wait(FLUSH_SECONDS) else 0

    try:
        if not deliver_page(client, show, must_confirm=False):
            text.set_result("No unread mail.")
    except (CliError, OSError) as error:
        text.set_exception(error)


class Agents(Tool):
    """List the agents, with each one's status."""

    def run(self, call: Call) -> str:
        client = call.client
        return f"Your name: {client.agent or '(not participating)'}\n{agents_text(client.agents())}"


class Prepare(Tool):
    """Show your recent exchanges, events and edited files, to choose what goes into a bundle."""

    last_transcript: int = Field(15, description="How many exchanges")
    last_events: int = Field(10, description="How many events of each kind")

    def run(self, call: Call) -> str:
        return prepared_text(_bundles(call).prepare(**self.model_dump()), compact=True)


class CreateBundle(Tool):
    """Freeze files, exchanges and events as a handoff. Returns its id, which send can attach."""

    title: str
    description: str = Field(description="What happened, decisions, the state now, next steps")
    files: list[str] = Field([], description="Paths, folders or globs in the checkout")
    changed: bool = Field(False, description="Add every file that git shows as changed")
    transcript: list[str] = Field([], description="Exchanges and detail: 3-5:normal, 6:full, 7:detailed")
    events: list[str] = Field([], description="Ids and ranges: 12, 20-25")
    extends: str = Field("", description="The parent bundle's id")

    def run(self, call: Call) -> str:
        bundles, refs = _bundles(call), self.model_dump(include={"files", "transcript", "events"})
        # This server runs outside the coding tool's sandbox, and must not be a way to read what that forbids.
        for file in choose_files(bundles.checkout, split_file_refs(bundles.checkout, self.files)):
            if not file.location.is_relative_to(bundles.checkout.root):
                raise CliError(f"{file.location} is outside the checkout.", "Only `hcom bundle create` can add it.")
        bundle = {"title": self.title, "description": self.description, "refs": refs, "extends": self.extends or None}
        created = bundles.create(bundle, changed=self.changed)
        return "\n".join([created["bundle_id"], *(f"Warning: {warning}" for warning in created["warnings"])])


class ReadBundle(Tool):
    """Read a handoff, and what has changed in this checkout since. The same as `hcom bundle cat`."""

    id: str
    budget: int = Field(RESULT_BYTES // 4, description="The most tokens to return")
    part: str = Field(
        "", description="Only description, files, excerpts, diffs, contents, transcript:N-M or events:N-M"
    )
    contents: bool = Field(False, description="Add the saved text of its files")
    chain: bool = Field(False, description="Add its ancestors")

    def run(self, call: Call) -> str:
        return _bundles(call).cat(**self.model_dump(exclude={"part"}), part=self.part or None)


def _bundles(call: Call) -> Bundles:
    """A session can move to another folder, or a new worktree, after this server has started."""
    record = load(call.agent) if call.agent else None
    return Bundles(call.client, record.directory if record else None)


TOOLS: dict[str, type[Tool]] = {
    "send": Send,
    "inbox": Inbox,
    "agents": Agents,
    "prepare": Prepare,
    "create_bundle": CreateBundle,
    "read_bundle": ReadBundle,
}
