from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING, cast

from hcom_cli.acting import agent_client, client_for
from hcom_cli.arguments import Parser
from hcom_cli.bundles.api import Bundles
from hcom_cli.bundles.handoff import agent_and_folder
from hcom_cli.bundles.inline import bundle_from_flags, tell_warnings
from hcom_cli.bundles.views import preview_text
from hcom_cli.client import JSON, message_body
from hcom_cli.commands.bundle_flags import add_content_flags
from hcom_cli.output import print_json, tell
from hcom_cli.shared.text.mail import delay_text, masked_text, sent_text

if TYPE_CHECKING:
    from hcom_cli.shared.wire.bundles import HandoffJSON


def _parser() -> Parser:
    parser = Parser(
        "handoff",
        "Bundle your exchanges, messages and edited files since your last bundle, with your unpushed commits and\n"
        "uncommitted changes, and send that as a request. --events, --files and --transcript add to it.",
        [
            "hcom handoff @nova --title 'Auth fix' --description 'The expiry check is left'",
            "hcom handoff @nova --title 'Auth fix' --description 'See the diff' --changed --dry-run",
            "hcom handoff --for luna",
        ],
        usage="[@TARGET ...] --title TITLE --description TEXT [options] [-- TEXT]",
    )
    parser.add_argument("targets", nargs="*", metavar="@TARGET", help="who takes it over")
    add_content_flags(parser)
    parser.add_argument(
        "--for", dest="agent", metavar="NAME", help="this agent's work, from its own folder; needs no target or title"
    )
    parser.add_argument("--since", metavar="REF", help="carry the commits after this one, pushed or not")
    parser.flag("--no-tree", help="carry no commits and no working tree")
    parser.add_argument("--detail", default="full", choices=("normal", "full", "detailed"), help="of exchanges (full)")
    parser.add_argument("--thread", metavar="NAME", help="group it with other messages")
    parser.add_argument("--reply-to", metavar="ID", help="the message that this answers")
    parser.add_argument("--intent", help="request (the default), or with --reply-to inform")
    parser.flag("--keep-secrets", help="do not mask tokens and private keys in the text, title and description")
    parser.flag("--dry-run", help="show what would go, and send nothing")
    parser.flag("--json", help="print JSON")
    return parser


def main(argv: list[str], name: str | None) -> None:
    flags, words = (argv[: argv.index("--")], argv[argv.index("--") + 1 :]) if "--" in argv else (argv, [])
    parser = _parser()
    args = parser.read(flags)
    _check(parser, args, words)
    client = client_for(name) if args.agent else agent_client(name)[0]
    agent, folder = agent_and_folder(client, args.agent) if args.agent else (None, None)
    bundles, bundle = Bundles(client, folder), bundle_from_flags(args)
    options = {key: getattr(args, key) for key in ("detail", "changed", "since", "keep_secrets")}
    options |= {"agent": agent, "tree": not args.no_tree}
    if args.dry_run:
        preview = bundles.preview_handoff(bundle, **options)
        tell_warnings(preview.pop("warnings"))
        print_json(preview) if args.json else print(preview_text(preview, args.targets))
        return
    made = bundles.hand_off(bundle, _message(args, words) if args.targets else None, **options)
    tell_warnings(made["warnings"])
    if not args.targets:
        print_json({"bundle_id": made["bundle_id"]}) if args.json else print(made["bundle_id"])
        return
    sent = cast("HandoffJSON", made)
    for note in filter(None, (masked_text(sent), delay_text(sent))):
        tell(note)
    summary = {key: value for key, value in sent.items() if key in ("event_id", "delivered_to", "bundle_id", "masked")}
    print_json(summary) if args.json else print(sent_text(sent))


def _check(parser: Parser, args: Namespace, words: list[str]) -> None:
    if stray := [word for word in args.targets if not word.startswith("@")]:
        parser.error(f"stray words: {' '.join(stray)[:80]}. Targets start with @, and text comes after --")
    if not args.targets and not args.agent:
        parser.error("name who takes it over, as @TARGET, or pass --for NAME to make the handoff alone")
    if not args.targets and (words or args.thread or args.reply_to or args.intent):
        parser.error("a text, --thread, --reply-to and --intent are for a message, which needs a @TARGET")
    if args.no_tree and args.since is not None:
        parser.error("--since chooses commits, and --no-tree carries none")


def _message(args: Namespace, words: list[str]) -> JSON:
    intent = args.intent or ("inform" if args.reply_to else "request")
    # The title is in the summary alone, where a redaction of the bundle reaches it.
    text = " ".join(words) or ("Please take over." if intent == "request" else "Here is the work.")
    envelope = {key: getattr(args, key) for key in ("reply_to", "thread", "keep_secrets")}
    return message_body(text, args.targets, intent=intent, **envelope)
