from hcom_cli.acting import client_for
from hcom_cli.arguments import Parser
from hcom_cli.output import print_json
from hcom_cli.shared.text.terminal import safe_line
from hcom_cli.shared.text.wording import count_text


def main(argv: list[str], name: str | None) -> None:
    parser = Parser(
        "release",
        "Let a loop of agents that the brake has paused go on, with a new count of hops. For people, not agents.",
        ["hcom release luna"],
    )
    parser.add_argument("agent", metavar="NAME", help="any agent in the loop")
    parser.flag("--json", help="print JSON")
    args = parser.read(argv)
    answer = client_for(name).release(args.agent)
    if args.json:
        print_json(answer)
    elif answer["released"]:
        print(f"Released {count_text(answer['released'], 'message')}.")
    else:
        print(f"No mail of {safe_line(args.agent)} is paused. Its count of hops starts again.")
