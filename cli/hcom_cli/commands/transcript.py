from argparse import Namespace
from itertools import islice

from hcom_cli.acting import agent_client, client_for
from hcom_cli.arguments import Parser, count
from hcom_cli.client import JSON, Client
from hcom_cli.errors import CliError
from hcom_cli.output import print_json, tell_of_masking
from hcom_cli.shared.text.exchanges import exchange_text
from hcom_cli.shared.text.terminal import age_text, safe_line
from hcom_cli.transcripts.upload import upload_all_transcripts, upload_transcripts

_DEFAULT_LAST = 10
_LARGEST_PAGE = 100


def _add_view_flags(parser: Parser) -> None:
    parser.add_argument("--last", type=count, default=_DEFAULT_LAST, metavar="N", help="how many of the latest (10)")
    parser.flag("--full", help="all that the agent said")
    parser.flag("--detailed", help="that, and its tool calls, edits and errors")
    parser.flag("--json", help="print JSON")


def _detail(args: Namespace) -> str:
    return "detailed" if args.detailed else "full" if args.full else "normal"


def _latest_first(args: Namespace) -> JSON:
    return {"order": "desc", "limit": min(args.last, _LARGEST_PAGE), "detail": _detail(args)}


def read(argv: list[str], name: str | None) -> None:
    parser = Parser(
        "transcript",
        "Read the exchanges of an agent on this device. Bundles refer to them by these numbers.",
        [
            "hcom transcript luna",
            "hcom transcript luna 15-20 --detailed",
            "hcom transcript timeline --last 20",
            "hcom transcript search 'expired token'",
        ],
    )
    parser.add_argument("agent", nargs="?", metavar="NAME", help="yourself if none")
    parser.add_argument("positions", nargs="?", metavar="RANGE", help="7, 7-9 or 7-")
    parser.add_argument("--range", help="the same")
    _add_view_flags(parser)
    args = parser.read(argv)
    client, agent = (client_for(name), args.agent) if args.agent else agent_client(name)
    tell_of_masking(upload_transcripts(client, agent))
    positions = args.positions or args.range
    if positions:
        exchanges = list(client.transcript(agent, range=positions, detail=_detail(args)))
    else:
        exchanges = list(islice(client.transcript(agent, **_latest_first(args)), args.last))[::-1]
    if not exchanges:
        raise _nothing_there(client, agent, positions)
    if args.json:
        print_json(exchanges)
        return
    print(f"Transcript of {safe_line(agent)}, exchanges {exchanges[0]['position']}-{exchanges[-1]['position']}:")
    for exchange in exchanges:
        print(f"\n{exchange_text(exchange)}")


def _nothing_there(client: Client, agent: str, positions: str | None) -> CliError:
    for last in client.transcript(agent, order="desc", limit=1):
        return CliError(f"No exchanges in the range {positions}: {agent} has {last['position']}.")
    return CliError(f"{agent} has no transcript yet.", "`hcom start --transcript PATH` binds one.")


def timeline(argv: list[str], name: str | None) -> None:
    parser = Parser(
        "transcript timeline",
        "The latest exchanges of all this device's agents, newest first.",
        ["hcom transcript timeline --last 20"],
    )
    _add_view_flags(parser)
    args = parser.read(argv)
    client = client_for(name)
    tell_of_masking(upload_all_transcripts(client))
    exchanges = list(islice(client.timeline(**_latest_first(args)), args.last))
    if args.json:
        print_json(exchanges)
        return
    blocks = [
        exchange_text(one, f"{one['instance']} #{one['position']}, {age_text(one['timestamp'])} ago")
        for one in exchanges
    ]
    print("\n\n".join(blocks) or "No exchanges yet.")
