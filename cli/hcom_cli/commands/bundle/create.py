from argparse import Namespace

from hcom_cli.acting import client_for
from hcom_cli.arguments import Parser
from hcom_cli.bundles import inline
from hcom_cli.bundles.api import Bundles
from hcom_cli.bundles.views import prepared_text
from hcom_cli.client import JSON
from hcom_cli.commands.bundle_flags import add_content_flags
from hcom_cli.output import print_json


def create(argv: list[str], name: str | None) -> None:
    parser = Parser(
        "bundle create",
        "Freeze files, events and exchanges in a bundle, and print its id.",
        [
            "hcom bundle create 'Auth fix' --description 'Needs a review' --files auth.py:10-40 --events 100-105",
            "hcom bundle create 'Tests added' --description 'All pass' --changed --extends bundle:a1b2c3d4",
            "hcom bundle create --bundle-file draft.json",
        ],
    )
    parser.add_argument("word", nargs="?", metavar="TITLE", help="the same as --title")
    add_content_flags(parser)
    parser.add_argument("--for", dest="agent", help="whose transcript the ranges mean, if not yours")
    parser.add_argument("--bundle", metavar="JSON", help="the whole bundle: title, description, refs and extends")
    parser.add_argument("--bundle-file", metavar="PATH", help="the same from a file, or - for stdin")
    parser.flag("--keep-secrets", help="do not mask tokens and private keys in the title and description")
    parser.flag("--json", help="print bundle_id as JSON")
    args = parser.read(argv)
    bundle = _bundle(parser, args) | ({"agent": args.agent} if args.agent else {})
    created = Bundles(client_for(name)).create(bundle, changed=args.changed, keep_secrets=args.keep_secrets)
    inline.tell_warnings(created["warnings"])
    print_json({"bundle_id": created["bundle_id"]}) if args.json else print(created["bundle_id"])


def _bundle(parser: Parser, args: Namespace) -> JSON:
    if None not in (args.word, args.title) and args.word != args.title:
        parser.error(f"there are two titles, {args.title[:40]!r} and {args.word[:40]!r}. Quote a title that has spaces")
    args.title = args.title if args.word is None else args.word
    if args.bundle is not None and args.bundle_file is not None:
        parser.error("give --bundle or --bundle-file, not both")
    if args.bundle is not None:
        inline.refuse_flags_beside("--bundle", args)
        return inline.parse_bundle(args.bundle, "--bundle")
    if args.bundle_file is not None:
        inline.refuse_flags_beside("--bundle-file", args)
        return inline.read_bundle_file(args.bundle_file)
    return inline.bundle_from_flags(args)


def prepare(argv: list[str], name: str | None) -> None:
    parser = Parser(
        "bundle prepare",
        "An agent's recent exchanges, events and edited files, and a command that bundles them.",
        ["hcom bundle prepare --for luna --compact", "hcom bundle prepare --json > draft.json"],
    )
    parser.add_argument("--for", dest="agent", help="yourself if none")
    parser.add_argument("--last-transcript", type=int, metavar="N", help="how many exchanges (40)")
    parser.add_argument("--last-events", type=int, metavar="N", help="how many events of each category (10)")
    parser.flag("--compact", help="leave out the advice")
    parser.flag("--json", help="print a draft for `hcom bundle create --bundle-file`")
    args = parser.read(argv)
    bundles = Bundles(client_for(name))
    prepared = bundles.prepare(args.agent, last_transcript=args.last_transcript, last_events=args.last_events)
    print_json(prepared, indent=2) if args.json else print(prepared_text(prepared, compact=args.compact))
