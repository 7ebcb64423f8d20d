from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING

from hcom_cli import message_text
from hcom_cli.acting import client_for, person_client
from hcom_cli.arguments import Parser
from hcom_cli.errors import CliError
from hcom_cli.output import print_json
from hcom_cli.shared.text.approvals import approval_text, outcome_text
from hcom_cli.shared.text.wording import count_text

if TYPE_CHECKING:
    from hcom_cli.shared.wire.approvals import ApprovalJSON, QuestionJSON

_ACT = "answer an approval"


def list_approvals(argv: list[str], name: str | None) -> None:
    parser = Parser(
        "approvals",
        "Show what this device's agents wait for you to allow or answer, whole and oldest first.",
        ["hcom approvals", "hcom approvals 3fa81c"],
    )
    parser.add_argument("id", nargs="?", metavar="ID", help="only this one, or how it was answered")
    parser.flag("--json", help="print JSON")
    args, client = parser.read(argv), client_for(name)
    if args.id:
        _show(client.approval(args.id), args)
    elif args.json:
        print_json(list(client.approvals()))
    else:
        print("\n\n".join(map(approval_text, client.approvals())) or "Nothing waits for approval.")


def approve(argv: list[str], name: str | None) -> None:
    args = _parser("approve", "Allow what an agent asks, this once.", "hcom approve 3fa81c").read(argv)
    _show(person_client(name, _ACT).approve(args.id), args)


def deny(argv: list[str], name: str | None) -> None:
    parser = _parser("deny", "Refuse what an agent asks.", "hcom deny 3fa81c -- Use the staging database")
    args, words = _read_with_words(parser, argv, "REASON", "what the agent is told")
    _show(person_client(name, _ACT).deny(args.id, message_text.from_words(words) if words else ""), args)


def answer(argv: list[str], name: str | None) -> None:
    parser = _parser(
        "answer",
        "Answer an agent's questions, with one argument for each.",
        "hcom answer 3fa81c 2",
        "hcom answer 3fa81c SQLite 1,3 'Neither: ask me tomorrow'",
    )
    args, words = _read_with_words(parser, argv, "ANSWER", "an option's label or number, or your own words")
    client = person_client(name, _ACT)
    approval = client.approval(args.id)
    questions = approval["questions"]
    if approval["state"] != "open":
        raise CliError(f"Approval {approval['id']} was already {approval['state']} by {approval['closed_by']}.")
    if not questions:
        raise CliError(f"Approval {approval['id']} has no questions.", "Use `hcom approve` or `hcom deny`.")
    if len(questions) == 1:
        words = [" ".join(words)]
    if len(words) != len(questions):
        parser.error(f"it has {count_text(len(questions), 'question')}: give one quoted answer for each")
    _show(client.approve(args.id, list(map(_chosen, questions, words))), args)


def _chosen(question: QuestionJSON, typed: str) -> list[str]:
    """A label comes before a number, since labels can be numbers themselves."""
    labels = [option["label"] for option in question["options"]]
    options = {str(number): label for number, label in enumerate(labels, 1)}
    options |= {label.lower(): label for label in labels}
    whole = typed.strip().lower()
    parts = [whole] if whole in options else [part.strip() for part in whole.split(",")]
    return list(dict.fromkeys(options[part] for part in parts)) if options.keys() >= set(parts) else [typed]


def _parser(command: str, description: str, *examples: str) -> Parser:
    parser = Parser(command, f"{description} For this device's person, not its agents.", examples)
    parser.add_argument("id", metavar="ID", help="from `hcom approvals`")
    parser.flag("--json", help="print JSON")
    return parser


def _read_with_words(parser: Parser, argv: list[str], metavar: str, help: str) -> tuple[Namespace, list[str]]:
    parser.add_argument("words", nargs="*", metavar=metavar, help=help)
    end = argv.index("--") if "--" in argv else len(argv)
    args = parser.read(argv[:end])
    return args, [*args.words, *argv[end + 1 :]]


def _show(approval: ApprovalJSON, args: Namespace) -> None:
    if args.json:
        print_json(approval)
    else:
        print(approval_text(approval) if approval["state"] == "open" else outcome_text(approval))
