"""A Claude Code dialog, as its PermissionRequest hook sees it.

The hook's answer goes to that dialog alone, and is ignored once the terminal has answered. No and Esc end the hook, but
nothing tells it of Yes.
"""

from __future__ import annotations

import time
from pathlib import Path
from typing import TYPE_CHECKING

from hcom_cli.tools.claude import activity, dialog_contents
from hcom_cli.tools.claude.transcript_prompts import content_of
from hcom_cli.transcripts.entries import mapping, mappings, seconds_of
from hcom_cli.transcripts.session_file import last_records

if TYPE_CHECKING:
    from hcom_cli.client import JSON
    from hcom_cli.hooks.event import Event
    from hcom_cli.shared.wire.approvals import ApprovalJSON

APPEARING_SECONDS = 5
# The dialog of a subagent in the background appears only once its hooks have ended, so ours must not keep it back.
SUBAGENT_APPEARING_SECONDS = 0.3


class ClaudeDialog:
    def __init__(self, event: Event) -> None:
        self.event, self.opened_at = event, time.time()
        self.arguments = mapping(event.payload.get("tool_input"))
        self.content = dialog_contents.content_of(event)
        self.transcript, self.read_size = Path(event.text("transcript_path")), 0
        if subagent := event.text("agent_id"):
            self.transcript = self.transcript.with_suffix("") / "subagents" / f"agent-{subagent}.jsonl"

    def appears(self) -> bool:
        deadline = time.monotonic() + (SUBAGENT_APPEARING_SECONDS if self.event.text("agent_id") else APPEARING_SECONDS)
        while not activity.since("waiting", self.event.host):
            if time.monotonic() > deadline:
                return False
            time.sleep(0.05)
        return True

    def is_open(self) -> bool:
        """When one dialog follows another at once, only the transcript shows that the first has ended."""
        return bool(activity.since("waiting", self.event.host)) and not self._has_result()

    def _has_result(self) -> bool:
        size = self.transcript.stat().st_size if self.transcript.is_file() else 0
        if size == self.read_size:
            return False
        self.read_size = size
        records = last_records(str(self.transcript))
        blocks = [(record, block) for record in records for block in mappings(content_of(record))]
        # The hook is not given the call's id.
        call = (self.event.text("tool_name"), self.arguments)
        ids = [block.get("id") for _, block in blocks if (block.get("name"), block.get("input")) == call]
        return any(block.get("tool_use_id") in ids and seconds_of(record) > self.opened_at for record, block in blocks)

    def answering(self, approval: ApprovalJSON) -> JSON:
        """Never a lasting rule or another mode: a person has answered this one call."""
        decision: JSON = {"behavior": "allow"}
        if approval["state"] != "approved":
            message = f"The user refused this, through hcom. {approval['reason']}".strip()
            decision = {"behavior": "deny", "message": message}
        elif approval["kind"] == "question":
            given = zip(self.content["questions"], approval["answers"], strict=True)
            answers = {question["text"]: ", ".join(chosen) for question, chosen in given}
            decision["updatedInput"] = self.arguments | {"answers": answers}
        elif self.event.text("tool_name") == "ExitPlanMode":
            decision["updatedInput"] = self.arguments
        return {"hookSpecificOutput": {"hookEventName": self.event.name, "decision": decision}}
