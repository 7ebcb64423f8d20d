from __future__ import annotations

import math
import time
from typing import TYPE_CHECKING

from hcom_cli.acting import client_for
from hcom_cli.arguments import Parser, seconds
from hcom_cli.client import agent_path
from hcom_cli.mail import polls
from hcom_cli.output import tell
from hcom_cli.shared.text.agents import agents_text
from hcom_cli.shared.text.terminal import indented, json_text

if TYPE_CHECKING:
    from hcom_cli.shared.wire.activity import ActivityItemJSON, ActivityJSON

# So that a busy agent's steps come in batches.
_REST_SECONDS = 0.2
_LABELS = {"text": "says", "tool": "runs", "result": "", "message": "sends", "life": "status", "words": "user"}
_MARGIN = f"{'':8} | "


def main(argv: list[str], name: str | None) -> None:
    parser = Parser(
        "watch",
        "Follow an agent's work as it happens, from its latest steps until it stops.",
        ["hcom watch job-1", "hcom watch luna --timeout 60 --json"],
    )
    parser.add_argument("agent", metavar="NAME")
    parser.add_argument("--timeout", type=seconds, default=math.inf, metavar="SECONDS", help="end after this long")
    parser.flag("--json", help="print a JSON object a line; an item that has changed comes again, with the same id")
    args = parser.read(argv)
    client = client_for(name)
    agent = client.find_agent(args.agent)
    tell(agents_text([agent]))
    cursor, shown = None, dict[str, str]()
    for wait in polls(args.timeout):
        found: ActivityJSON = client.get(agent_path(agent["address"], "activity/"), cursor=cursor, wait=wait)
        if cursor is None and not found["has_transcript"]:
            tell("Its transcript is not yours to read, so this shows only its commands, edits, statuses and messages.")
        for item in found["items"]:
            if item["text"] != (before := shown.get(item["id"], "")):
                print(json_text(item) if args.json else _item_text(item, before), flush=True)
        cursor, shown = found["cursor"], {item["id"]: item["text"] for item in found["items"]}
        if not found["has_more"]:
            if found["status"] == "stopped":
                return
            time.sleep(_REST_SECONDS)


def _item_text(item: ActivityItemJSON, before: str) -> str:
    """Of a text that has grown, only the new part."""
    if before and item["kind"] == "text" and item["text"].startswith(before):
        return _MARGIN + indented(item["text"].removeprefix(before).lstrip("\n"), _MARGIN)
    return f"{_LABELS.get(item['kind'], item['kind']):8} | {indented(item['text'], _MARGIN)}"
