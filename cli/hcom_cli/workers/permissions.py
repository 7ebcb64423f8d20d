"""A tool's permission requests. A person answers each, except those for hcom's own harmless MCP tools."""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from hcom_cli.errors import CliError
from hcom_cli.mail import LONGEST_POLL_SECONDS
from hcom_cli.mcp_server.access import PRE_APPROVED
from hcom_cli.shared.text.terminal import safe_line
from hcom_cli.shared.wire.approvals import ApprovalJSON
from hcom_cli.tools.acp.calls import command_of, diffs_of, name_of, output_of
from hcom_cli.tools.workers import OwnCall
from hcom_cli.transcripts.entries import Record, mapping, mappings, string
from hcom_cli.workers.bus import Bus, Ended
from hcom_cli.workers.journal import Journal
from hcom_cli.workers.session import value_at


def is_pre_approved(request: Record, proof: OwnCall | None) -> bool:
    if not proof or any(value_at(request, path) != value for path, value in proof.must_hold.items()):
        return False
    return value_at(request, proof.tool_at) in [proof.prefix + tool for tool in PRE_APPROVED]


class Permissions:
    def __init__(
        self, bus: Bus, journal: Journal, on_denial: Callable[[str, str, str], None], on_answer: Callable[[], None]
    ) -> None:
        """`on_denial` is given the call, who denied it, and why."""
        self.bus, self.journal, self.on_denial, self.on_answer = bus, journal, on_denial, on_answer
        self.open: set[asyncio.Task[Any]] = set()

    async def decide(self, request: Record) -> Record:
        asked = mapping(request.get("toolCall"))
        call = self.journal.update_call(asked)
        if is_pre_approved(request | {"toolCall": call}, self.bus.record.row.own_call):
            return _choice(request, "allow_once")
        title = safe_line(command_of(call) or string(call.get("title")) or name_of(call) or "a tool call", 200)
        waiting = asyncio.create_task(self._ask(title, call))
        self.open.add(waiting)
        try:
            answer = await waiting
            if answer["state"] == "approved":
                return _choice(request, "allow_once")
            by, reason = answer["closed_by"] or "hcom", answer["reason"]
            if reason and answer["state"] == "denied":
                self.journal.note("words", reason, about=f"refusing {title}")
        except (CliError, Ended) as error:
            by, reason = "hcom", f"nobody could be asked. {error}"
        finally:
            self.open.discard(waiting)
            self.on_answer()
        self.journal.update_call({"toolCallId": asked.get("toolCallId"), "denied": True})
        self.on_denial(title, by, reason)
        return _choice(request, "reject_once")

    def withdraw_all(self) -> None:
        for waiting in self.open:
            waiting.cancel()

    async def _ask(self, title: str, call: Record) -> ApprovalJSON:
        record = self.bus.record
        question: Record = {**_question(call), "directory": _directory(call) or record.directory, "stay": record.stay}
        # If the tool gives up while the question is on its way, the question must still be found and withdrawn.
        asking = asyncio.create_task(self.bus.call(lambda client: client.ask(title, **question)))
        try:
            approval = await asyncio.shield(asking)
            while approval["state"] == "open":
                approval = await self.bus.call(
                    lambda client: client.approval(asking.result()["id"], wait=LONGEST_POLL_SECONDS)
                )
        except asyncio.CancelledError:
            with suppress(CliError, Ended):
                approval_id = (await asking)["id"]
                await self.bus.call(lambda client: client.withdraw(approval_id))
            raise
        return approval


def _question(call: Record) -> Record:
    arguments = mapping(call.get("rawInput"))
    if command := command_of(call):
        return {"kind": "command", "text": command}
    if diffs := diffs_of(call):
        return {"kind": "edit", "edits": [{"path": path, "old_text": old, "new_text": new} for path, old, new in diffs]}
    if call.get("kind") == "switch_mode" and (plan := string(arguments.get("plan"))):
        return {"kind": "plan", "text": plan}
    details = json.dumps(arguments, indent=2, ensure_ascii=False) if arguments else output_of(call)
    return {"kind": "other", "text": f"{name_of(call)}\n{details}".strip()}


def _directory(call: Record) -> str:
    arguments = mapping(call.get("rawInput"))
    return next(filter(None, (string(arguments.get(key)) for key in ("workdir", "directory", "cwd"))), "")


def _choice(request: Record, kind: str) -> Record:
    """Never an option that lasts: a person has answered this one call."""
    chosen = next((option for option in mappings(request.get("options")) if option.get("kind") == kind), None)
    return {
        "outcome": {"outcome": "selected", "optionId": chosen.get("optionId")} if chosen else {"outcome": "cancelled"}
    }
