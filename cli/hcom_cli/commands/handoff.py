from hcom_cli.acting import agent_client
from hcom_cli.arguments import Parser
from hcom_cli.bundles.api import Bundles
from hcom_cli.bundles.inline import bundle_from_flags, tell_warnings
from hcom_cli.bundles.views import preview_text
from hcom_cli.client import message_body
from hcom_cli.commands.bundle_flags import add_content_flags
from hcom_cli.output import print_json, tell
from hcom_cli.shared.text.mail import delay_text, sent_text


def _parser() -> Parser:
    parser = Parser(
        "handoff",
        "Bundle your exchanges, messages and edited files since your last bundle, extend that bundle,\n"
        "and send the new one as a request. --events, --files and --transcript add to it.",
        [
            "hcom handoff @nova --title 'Auth fix' --description 'The expiry check is left'",
            "hcom handoff @nova --title 'Auth fix' --description 'See the diff' --changed --dry-run",
        ],
        usage="@TARGET ... --title TITLE --description TEXT [options] [-- TEXT]",
    )
    parser.add_argument("targets", nargs="+", metavar="@TARGET", help="who takes it over")
    add_content_flags(parser)
    parser.add_argument("--detail", default="full", choices=("normal", "full", "detailed"), help="of exchanges (full)")
    parser.add_argument("--thread", metavar="NAME", help="group it with other messages")
    parser.add_argument("--reply-to", metavar="ID", help="the message that this answers")
    parser.flag("--dry-run", help="show what would go, and send nothing")
    parser.flag("--json", help="print JSON")
    return parser


def main(argv: list[str], name: str | None) -> None:
    flags, words = (argv[: argv.index("--")], argv[argv.index("--") + 1 :]) if "--" in argv else (argv, [])
    parser = _parser()
    args = parser.read(flags)
    if stray := [word for word in args.targets if not word.startswith("@")]:
        parser.error(f"stray words: {' '.join(stray)[:80]}. Targets start with @, and text comes after --")
    bundles = Bundles(agent_client(name)[0])
    bundle, (draft, warnings) = bundle_from_flags(args), bundles.draft_handoff(detail=args.detail)
    bundle["refs"] = {kind: refs + bundle["refs"].get(kind, []) for kind, refs in draft["refs"].items()}
    bundle["extends"] = draft["extends"] if args.extends is None else args.extends
    tell_warnings(warnings)
    if args.dry_run:
        preview = bundles.preview(bundle, changed=args.changed)
        print_json(preview) if args.json else print(preview_text(preview, args.targets))
        return
    # The title is in the summary alone, where a redaction of the bundle reaches it.
    text = " ".join(words) or "Please take over."
    message = message_body(text, args.targets, intent="request", reply_to=args.reply_to, thread=args.thread)
    sent = bundles.send(message, bundle, changed=args.changed)
    tell_warnings(sent["warnings"])
    if delay := delay_text(sent):
        tell(delay)
    summary = {key: sent[key] for key in ("event_id", "delivered_to", "bundle_id")}
    print_json(summary) if args.json else print(sent_text(sent))
