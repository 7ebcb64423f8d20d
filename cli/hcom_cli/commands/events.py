from __future__ import annotations

import math
import sys
from argparse import Namespace
from itertools import islice
from typing import TYPE_CHECKING

from hcom_cli.acting import client_for
from hcom_cli.arguments import Parser, count, event_id, id_or_time, seconds
from hcom_cli.client import JSON, Client
from hcom_cli.commands.project_flags import add_project_flags, chosen_project
from hcom_cli.mail import polls
from hcom_cli.output import print_json, tell_of_masking
from hcom_cli.shared.limits import LARGEST_PAGE_ROWS
from hcom_cli.shared.text.terminal import safe_line
from hcom_cli.transcripts.upload import upload_all_transcripts, upload_transcripts

if TYPE_CHECKING:
    from hcom_cli.shared.wire.events import EventJSON

_FILTERS = {
    "agent": "who did it",
    "type": "message, bundle, status or life",
    "thread": "messages in this thread",
    "from": "messages from this sender",
    "mention": "messages to this agent",
    "participant": "messages from or to this agent",
    "intent": "request, inform or ack",
    "status": "active, listening, blocked, failed or inactive",
    "action": "started or stopped; of an approval: asked, approved, denied or withdrawn",
    "context": "of a status event, such as tool:Bash or 'tool:*'",
    "cmd": "commands that contain this",
    "file": "edits of this file, or of a pattern such as '*.py'",
}
_DEFAULT_LAST = 20


def _add_filters(parser: Parser) -> None:
    group = parser.add_argument_group("filters (repeat one for either value; different ones must all match)")
    for name, summary in _FILTERS.items():
        group.add_argument(f"--{name}", action="append", default=[], metavar="X", help=summary)
    group.add_argument("--idle", metavar="NAME", help="short for --agent NAME --status listening")
    group.add_argument("--blocked", metavar="NAME", help="short for --agent NAME --status blocked")
    add_project_flags(parser)


def _filters(client: Client, args: Namespace) -> dict[str, list[str]]:
    filters = {name: list(getattr(args, name)) for name in _FILTERS}
    if project := chosen_project(client, args):
        filters["project"] = [project]
    for agent, status in ((args.idle, "listening"), (args.blocked, "blocked")):
        if agent:
            filters["agent"].append(agent)
            filters["status"].append(status)
    return {name: values for name, values in filters.items() if values}


def _log_parser() -> Parser:
    parser = Parser(
        "events",
        "Print the log as JSON lines, oldest first.",
        [
            "hcom events --last 50 --thread pr-99",
            "hcom events --file auth.py --agent luna",
            "hcom events --idle nova --wait 600",
            "hcom events --type message --follow",
        ],
    )
    parser.add_argument("--last", type=count, metavar="N", help=f"how many of the latest ({_DEFAULT_LAST})")
    parser.flag("--all", help="all that match")
    parser.add_argument("--id", type=event_id, help="one event")
    parser.add_argument(
        "--after",
        "--after-id",
        type=id_or_time,
        metavar="ID|TIME",
        help="all after an id, an ISO time, or an age such as 7d",
    )
    parser.add_argument("--before", type=id_or_time, metavar="ID|TIME", help="only those before an id, time or age")
    parser.add_argument(
        "--wait", type=seconds, nargs="?", const=60, metavar="SECONDS", help="print the next one, or exit with 1 (60)"
    )
    parser.flag("--follow", help="go on printing new ones")
    parser.flag("--full", "--json", help="changes nothing: the output is always whole, and JSON")
    _add_filters(parser)
    return parser


def read_log(argv: list[str], name: str | None) -> int:
    parser = _log_parser()
    args = parser.read(argv)
    if args.follow and args.wait is not None:
        parser.error("--wait and --follow exclude each other")
    client = client_for(name)
    query: JSON = {**_filters(client, args), "id": args.id}
    for bound, by_id, by_time in ((args.after, "after", "since"), (args.before, "before", "until")):
        if bound is not None:
            query[by_id if isinstance(bound, int) else by_time] = bound
    if _may_match_transcripts(query):
        agents = query.get("agent")
        tell_of_masking(upload_transcripts(client, *agents) if agents else upload_all_transcripts(client))
    if args.wait is not None:
        return _wait_for_one(client, query, args.wait)
    head = client.status()["last_event_id"] if args.follow else 0
    if args.last is None and (args.all or args.after is not None):
        events = client.events(limit=LARGEST_PAGE_ROWS, **query)
    else:
        last = args.last or _DEFAULT_LAST
        events = reversed(list(islice(client.events(order="desc", limit=min(last, LARGEST_PAGE_ROWS), **query), last)))
    for event in events:
        head = max(head, _print_event(event))
    if args.follow:
        _follow(client, {**query, "after": max(head, query.get("after", 0))})
    return 0


def _may_match_transcripts(query: JSON) -> bool:
    """An upload adds only the events of commands and edits, whose type is status and whose status is active."""
    return (
        not any(query.get(key) for key in ("id", "thread", "from", "mention", "participant", "intent", "action"))
        and "status" in map(str.lower, query.get("type", ["status"]))
        and "active" in map(str.lower, query.get("status", ["active"]))
    )


def _print_event(event: EventJSON) -> int:
    print_json({"id": event["id"], "ts": event["timestamp"], **event})
    return event["id"]


def _wait_for_one(client: Client, query: JSON, timeout: float) -> int:
    if "after" not in query and "since" not in query:
        query["after"] = client.status()["last_event_id"]
    for wait in polls(timeout):
        for event in client.events(wait=wait, limit=1, **query):
            _print_event(event)
            return 0
    print_json({"timed_out": True})
    return 1


def _follow(client: Client, query: JSON) -> None:
    for wait in polls(math.inf):
        sys.stdout.flush()
        for event in client.events(wait=wait, **query):
            query["after"] = _print_event(event)


def subscribe(argv: list[str], name: str | None) -> None:
    parser = Parser(
        "events sub",
        "Get a system message for each event that matches, other than your own, until you stop.",
        ["hcom events sub --idle nova --once", "hcom events sub --file '*.sql'", "hcom events sub list"],
    )
    parser.flag("--once", help="end it after the first notice")
    _add_filters(parser)
    args = parser.read(argv)
    client = client_for(name)
    subscription = client.subscribe(_filters(client, args), once=args.once)
    print(f"Subscription {subscription['id']} created")


def list_subscriptions(argv: list[str], name: str | None) -> None:
    parser = Parser("events sub list", "List every agent's subscriptions.", ["hcom events sub list"])
    parser.flag("--json", help="print JSON")
    args = parser.read(argv)
    subscriptions = list(client_for(name).subscriptions())
    if args.json:
        print_json(subscriptions)
        return
    print(f"{'ID':<14}{'FOR':<16}{'MODE':<12}FILTER")
    for one in subscriptions:
        filters = safe_line(" ".join(f"--{key} {value}" for key, values in one["filters"].items() for value in values))
        print(f"{one['id']:<14}{one['agent']:<15} {'once' if one['once'] else 'continuous':<12}{filters}")


def unsubscribe(argv: list[str], name: str | None) -> None:
    parser = Parser("events unsub", "End a subscription.", ["hcom events unsub sub-c073f604"])
    parser.add_argument("id", metavar="ID", help="from `hcom events sub list`")
    args = parser.read(argv)
    client_for(name).unsubscribe(args.id)
    print(f"Removed {args.id}")
