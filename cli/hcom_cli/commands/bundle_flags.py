"""The flags that describe a bundle. Every `hcom send` imports this, so it imports nothing that does the work."""

from argparse import Namespace

from hcom_cli.arguments import Parser

_FLAGS = ("title", "description", "events", "files", "transcript", "changed", "extends", "bundle")


def add_bundle_flags(parser: Parser) -> None:
    """For `hcom send`."""
    add_content_flags(parser)
    parser.add_argument("--bundle", metavar="ID", help="attach a bundle that exists")


def has_bundle_flags(args: Namespace) -> bool:
    return any(getattr(args, flag) not in (None, False) for flag in _FLAGS)


def add_content_flags(parser: Parser) -> None:
    parser.add_argument("--title", help="the bundle's name")
    parser.add_argument("--description", metavar="TEXT", help="what happened, the state now, and what comes next")
    parser.add_argument("--events", action="append", metavar="IDS", help="such as 100,105-110")
    parser.add_argument("--files", action="append", metavar="PATHS", help="such as a.py,src/,'**/*.sql',b.py:10-40")
    parser.flag("--changed", help="add every file that git shows as changed")
    parser.add_argument("--transcript", action="append", metavar="RANGES", help="such as 3-14:normal,6:full,9:detailed")
    parser.add_argument("--extends", metavar="ID", help="the bundle that this one follows")
