from __future__ import annotations

import sys
import time
from argparse import Namespace
from typing import TYPE_CHECKING

from hcom_cli import message_text
from hcom_cli.acting import check_may_send, client_for
from hcom_cli.arguments import Parser, seconds
from hcom_cli.client import JSON, Client, message_body
from hcom_cli.commands.bundle_flags import add_bundle_flags, has_bundle_flags
from hcom_cli.commands.project_flags import with_here_named
from hcom_cli.errors import CliError
from hcom_cli.mail import print_reply, printer, show_then_confirm
from hcom_cli.output import print_json, tell
from hcom_cli.shared.text.mail import delay_text, failure_text, masked_text, sent_text
from hcom_cli.shared.text.terminal import json_text

if TYPE_CHECKING:
    from hcom_cli.shared.wire.messages import SentJSON

DESCRIPTION = """\
Send a message. Its text comes after --, or as one quoted argument, or from stdin, --file or --base64.

targets:
  @luna        luna, api-luna and luna-worker      @=luna       luna alone
  @api-        every name that starts with api-    @luna:BOXE   on the device BOXE
  @all         everyone                            @bigboss     the people, in the browser
  none         the thread's members, else the sender of --reply-to, else everyone"""

# How soon `--wait` hears that a recipient has failed.
_FAILURE_CHECK_SECONDS = 5

EXAMPLES = (
    "hcom send @luna -- Hello there",
    "hcom send @luna --intent request --wait 300 -- 'Can you review PR #42?'",
    "hcom send @job- --intent request --wait-all 600 -- Report when your tests pass",
    "hcom send --intent ack --reply-to 42 -- Done",
    "pytest 2>&1 | hcom send @api- --from ci-bot --thread build-12",
    "hcom send @nova --title 'Auth fix' --description 'Needs a review' --files auth.py -- Over to you",
)


def _parser() -> Parser:
    parser = Parser("send", DESCRIPTION, EXAMPLES, usage="[@TARGET ...] [options] [-- TEXT]")
    parser.add_argument("words", nargs="*", metavar="@TARGET", help="who gets it")
    parser.add_argument("--file", metavar="PATH", help="read the text from a file")
    parser.add_argument("--base64", metavar="TEXT", help="the text, in base64")
    parser.flag("--stdin", help="read the text from stdin, even on a terminal")
    parser.add_argument("--intent", help="inform (the default), request, or ack of a request")
    parser.add_argument("--reply-to", metavar="ID", help="the message that this answers; its thread is kept")
    parser.add_argument("--thread", metavar="NAME", help="group it with other messages")
    parser.add_argument("--from", dest="sender", metavar="NAME", help="send as an external sender, such as a bot")
    parser.flag("-b", help="short for --from bigboss")
    parser.add_argument("--wait", type=seconds, metavar="SECONDS", help="print the first reply, or fail if none comes")
    parser.add_argument(
        "--wait-all", type=seconds, metavar="SECONDS", help="send a request; print all replies, or name the missing"
    )
    parser.flag("--keep-secrets", help="send the text as typed: do not mask tokens and private keys")
    parser.flag("--quiet", help="print nothing")
    parser.flag("--json", help="print event_id, delivered_to and any bundle_id as JSON")
    add_bundle_flags(parser)
    return parser


def main(argv: list[str], name: str | None) -> None:
    flags, literal = (argv[: argv.index("--")], argv[argv.index("--") + 1 :]) if "--" in argv else (argv, None)
    parser = _parser()
    args = parser.read(flags)
    if args.wait is not None and args.wait_all is not None:
        parser.error("--wait and --wait-all exclude each other")
    targets, quoted = _split_words(parser, args.words)
    message = message_body(
        _text(parser, args, literal, quoted),
        targets,
        intent=args.intent or ("request" if args.wait_all is not None else None),
        reply_to=args.reply_to,
        thread=args.thread,
        sender="bigboss" if args.b and args.sender is None else args.sender,
        keep_secrets=args.keep_secrets,
    )
    client = client_for(name)
    if args.sender is None and not args.b:
        check_may_send(client)
    message["to"] = with_here_named(client, targets)
    sent: SentJSON
    if has_bundle_flags(args):
        from hcom_cli.bundles.inline import send_with_bundle

        sent = send_with_bundle(client, args, message)
    else:
        sent = client.post_message(message)
    if masked := masked_text(sent):
        tell(masked)
    if not args.quiet and (delay := delay_text(sent)):
        tell(delay)
    if not args.quiet and (args.wait, args.wait_all) != (None, None):
        tell(sent_text(sent))
    if args.wait is not None:
        _wait_for_reply(client, sent, args)
    elif args.wait_all is not None:
        from hcom_cli.commands.collecting import collect_replies

        collect_replies(client, _summary(sent), args.wait_all, args.json)
    elif args.json:
        print_json(_summary(sent))
    elif not args.quiet:
        print(sent_text(sent))


def _summary(sent: SentJSON) -> JSON:
    return {key: value for key, value in sent.items() if key in ("event_id", "delivered_to", "bundle_id", "masked")}


def _split_words(parser: Parser, words: list[str]) -> tuple[list[str], str | None]:
    """The targets, and the one argument after them that is the text."""
    targets = []
    while words and words[0].startswith("@") and len(words[0].split()) == 1:
        targets.append(words.pop(0))
    if len(words) > 1:
        parser.error(f"stray words: {' '.join(words)[:80]}. Targets start with @, and text comes after --")
    # With no target, one word or an @phrase could be a mistyped target, and the message would go to everyone.
    if words and not targets and (words[0].startswith("@") or len(words[0].split()) == 1):
        parser.error(f"{words[0][:80]!r} could be a target or the text. Targets start with @, and text comes after --")
    return targets, words[0] if words else None


def _text(parser: Parser, args: Namespace, literal: list[str] | None, quoted: str | None) -> str:
    sources = {"text after --": literal, "--file": args.file, "--base64": args.base64, "--stdin": args.stdin or None}
    sources[f"the argument {(quoted or '')[:40]!r} (a target starts with @)"] = quoted
    if len(given := [source for source, value in sources.items() if value is not None]) > 1:
        parser.error(f"a message has one source, and this has {' and '.join(given)}")
    if literal is not None:
        return message_text.from_words(literal)
    if quoted is not None:
        return message_text.from_words([quoted])
    if args.file is not None:
        return message_text.from_file(args.file)
    if args.base64 is not None:
        return message_text.from_base64(args.base64)
    if sys.stdin and sys.stdin.isatty() and not args.stdin:
        parser.error("there is no message. Put it after --, or pipe it in")
    return message_text.from_file("-")


def _wait_for_reply(client: Client, sent: SentJSON, args: Namespace) -> None:
    as_json = printer(lambda reply: json_text({**_summary(sent), "reply": reply}))
    told = {one["name"] for one in sent["recipients"] if "failure" in one and not args.quiet}
    deadline, cursor = time.monotonic() + args.wait, None
    while True:
        wait = round(min(max(0, deadline - time.monotonic()), _FAILURE_CHECK_SECONDS), 3)
        for reply in client.messages(reply_to=sent["event_id"], wait=wait, limit=1, cursor=cursor):
            cursor = reply["event_id"]
            if not reply["retracted"]:
                # Confirmed, the reply does not wake its reader a second time.
                show_then_confirm(client, [reply], as_json) if args.json else print_reply(client, reply)
                return
        # The wait goes on, since an agent can recover, and another recipient can answer.
        for one in client.message(sent["event_id"])["recipients"]:
            if "failure" in one and one["name"] not in told:
                told.add(one["name"])
                tell(failure_text(one["name"], one["failure"]))
        if time.monotonic() >= deadline:
            break
    raise CliError(
        f"No reply to #{sent['event_id']} came within {args.wait:g} s.",
        f"It was sent; `hcom receipts {sent['event_id']}` shows who has read it.",
    )
