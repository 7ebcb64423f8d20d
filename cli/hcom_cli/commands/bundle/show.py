from hcom_cli.acting import client_for
from hcom_cli.arguments import Parser, count
from hcom_cli.bundles.api import Bundles
from hcom_cli.bundles.views import chain_text, list_text, show_text
from hcom_cli.commands.project_flags import add_project_flags, chosen_project
from hcom_cli.output import print_json


def parser_with_id(command: str, description: str, *examples: str) -> Parser:
    parser = Parser(f"bundle {command}", description, [f"hcom bundle {command} {example}" for example in examples])
    parser.add_argument("id", metavar="ID", help="a bundle's id, the start of it, or its event's id")
    return parser


def list_bundles(argv: list[str], name: str | None) -> None:
    parser = Parser("bundle list", "Recent bundles, newest first.", ["hcom bundle list --last 10 --by luna"])
    parser.add_argument("--last", type=count, default=20, metavar="N", help="how many (20)")
    parser.add_argument("--by", metavar="NAME", help="only this author's")
    parser.add_argument("--file", action="append", metavar="PATH", help="only those that hold or change this file")
    add_project_flags(parser)
    parser.flag("--json", help="print JSON")
    args = parser.read(argv)
    client = client_for(name)
    bundles = Bundles(client).recent(args.last, agent=args.by, file=args.file, project=chosen_project(client, args))
    if args.json:
        # Scripts that were written for the original hcom read these two keys.
        print_json([{"id": one["event_id"], "events": one["refs"]["events"], **one} for one in bundles])
    else:
        print(list_text(bundles))


def show(argv: list[str], name: str | None) -> None:
    parser = parser_with_id("show", "A bundle's title, description, counts and size.", "bundle:a1b2c3d4", "123 --json")
    parser.flag("--json", help="print JSON")
    args = parser.read(argv)
    bundle = Bundles(client_for(name)).show(args.id)
    print_json(bundle) if args.json else print(show_text(bundle))


def chain(argv: list[str], name: str | None) -> None:
    parser = parser_with_id("chain", "A bundle, and then its ancestors.", "bundle:a1b2c3d4")
    parser.flag("--json", help="print JSON")
    args = parser.read(argv)
    bundles = Bundles(client_for(name)).chain(args.id)
    print_json(bundles) if args.json else print(chain_text(bundles))


def cat(argv: list[str], name: str | None) -> None:
    parser = parser_with_id(
        "cat",
        "All that a bundle holds, and how your checkout differs from it.",
        "bundle:a1b2c3d4",
        "a1b2 --chain --budget 8000",
        "a1b2 --part transcript:3-5",
    )
    parser.flag("--contents", help="include the saved copies of its files")
    parser.flag("--chain", help="its whole lineage, oldest first, repeating nothing")
    parser.add_argument("--budget", type=count, metavar="TOKENS", help="fit the text into this, at 4 bytes a token")
    parser.add_argument(
        "--part", help="only opening, description, files, excerpts, diffs, contents, transcript[:N-M] or events[:N-M]"
    )
    parser.flag("--json", help="print JSON")
    args = parser.read(argv)
    if args.json and (args.budget or args.part):
        parser.error("--budget and --part shape the text, and --json prints all of it")
    bundles = Bundles(client_for(name))
    if args.json:
        expansions = bundles.expand(args.id, contents=args.contents, chain=args.chain)
        print_json(expansions if args.chain else expansions[0])
    else:
        print(
            bundles.cat(args.id, budget=args.budget, contents=args.contents, chain=args.chain, part=args.part), end=""
        )
