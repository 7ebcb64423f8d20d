from __future__ import annotations

import sys
from itertools import islice
from typing import TYPE_CHECKING

from hcom_cli.acting import client_for
from hcom_cli.arguments import Parser, count, id_or_time
from hcom_cli.commands.project_flags import add_project_flags, chosen_project
from hcom_cli.output import print_json, tell, tell_of_masking
from hcom_cli.shared.text.terminal import age_text, safe_line, safe_text
from hcom_cli.transcripts.upload import upload_all_transcripts, upload_transcripts

if TYPE_CHECKING:
    from hcom_cli.shared.wire.search import HitJSON

_DEFAULT_LIMIT = 20
_LARGEST_PAGE = 100


def main(argv: list[str], name: str | None) -> None:
    parser = Parser(
        "search",
        "Find messages, bundles and transcripts that hold all the words, newest first.",
        [
            "hcom search expired token",
            "hcom search '\"token expired\"' --after 7d",
            "hcom search auth.py --type bundle",
            "hcom search deploy --agent luna --json",
        ],
    )
    parser.add_argument(
        "--type", action="append", type=str.lower, choices=("message", "bundle", "transcript"), help="may be repeated"
    )
    parser.add_argument("--thread", metavar="NAME", help="only messages in this thread")
    _search(parser, argv, name)


def search_transcripts(argv: list[str], name: str | None) -> None:
    parser = Parser(
        "transcript search",
        "Find the exchanges of this device's agents that hold all the words, newest first.",
        ["hcom transcript search expired token --agent luna"],
    )
    parser.set_defaults(type=["transcript"], thread=None)
    _search(parser, argv, name)


def _search(parser: Parser, argv: list[str], name: str | None) -> None:
    parser.add_argument("words", nargs="+", metavar="WORD", help='a word, or a "quoted phrase"')
    parser.add_argument("--agent", metavar="NAME", help="only what this agent or person wrote")
    for bound in ("--after", "--before"):
        parser.add_argument(bound, type=id_or_time, metavar="WHEN", help="an id, an ISO time, or an age such as 7d")
    add_project_flags(parser)
    parser.add_argument("--limit", type=count, default=_DEFAULT_LIMIT, metavar="N", help="how many (20)")
    parser.flag("--json", help="print JSON")
    args = parser.read(argv)
    client = client_for(name)
    if not args.thread and (not args.type or "transcript" in args.type):
        tell_of_masking(upload_transcripts(client, args.agent) if args.agent else upload_all_transcripts(client))
    filters = {"type": args.type, "agent": args.agent, "thread": args.thread, "project": chosen_project(client, args)}
    filters |= {"after": args.after, "before": args.before}
    found = client.search(" ".join(args.words), limit=min(args.limit, _LARGEST_PAGE), **filters)
    hits = list(islice(found, args.limit))
    if args.json:
        print_json(hits)
    elif hits:
        print("\n".join(map(_hit_text, hits)))
    else:
        tell("Nothing matches.")


def _hit_text(hit: HitJSON) -> str:
    within = hit.get("path") or (hit["position"] and f"exchange {hit['position']}")
    label = {
        "message": f"message #{hit['event_id']}{' in ' + hit['thread'] if hit['thread'] else ''}",
        "bundle": f"{hit['bundle_id']} {hit['title']}{f', {within}' if within else ''}",
        "transcript": f"exchange {hit['position']}",
    }.get(hit["type"], hit["type"])
    mark = "\x1b[1m{}\x1b[0m" if sys.stdout.isatty() else "«{}»"
    excerpt = "".join((mark if piece["marked"] else "{}").format(safe_text(piece["text"])) for piece in hit["excerpt"])
    return safe_line(f"{label}, {hit['agent']}, {age_text(hit['timestamp'])} ago") + f"\n  {excerpt}"
