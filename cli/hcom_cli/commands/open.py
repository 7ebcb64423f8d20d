import webbrowser

from hcom_cli.acting import client_for
from hcom_cli.arguments import Parser
from hcom_cli.output import tell
from hcom_cli.shared.text.terminal import safe_line


def main(argv: list[str], name: str | None) -> None:
    parser = Parser(
        "open",
        "Open the pages in a browser, logged in as the owner. The link works once, for 15 minutes.",
        ["hcom open", "hcom open --print"],
    )
    parser.flag("--print", help="print the link, and open nothing")
    args = parser.read(argv)
    link = client_for(name).login_link()["url"]
    if args.print:
        print(safe_line(link))
    elif webbrowser.open(link):
        tell("Opened the pages in your browser.")
    else:
        tell("Found no browser to open. Paste this link into one:")
        print(safe_line(link))
