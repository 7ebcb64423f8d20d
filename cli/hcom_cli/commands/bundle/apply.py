from dataclasses import asdict

from hcom_cli.acting import client_for
from hcom_cli.bundles.api import Bundles
from hcom_cli.bundles.views import applied_text, attention_text
from hcom_cli.commands.bundle.show import parser_with_id
from hcom_cli.errors import CliError
from hcom_cli.output import print_json


def apply(argv: list[str], name: str | None) -> None:
    parser = parser_with_id(
        "apply",
        "Rebuild a handoff's commits and uncommitted changes in this clone, merging if you have moved on.\n"
        "Exits with 1 if there are conflicts, or masked values to fill in.",
        "a1b2",
        "a1b2 --worktree ../auth-fix",
    )
    parser.add_argument("--worktree", metavar="DIR", help="in a new worktree, as its author had it")
    parser.flag("--dry-run", help="say what would happen, and change nothing")
    parser.flag("--json", help="print JSON")
    args = parser.read(argv)
    if args.worktree == "":
        parser.error("--worktree needs a folder")
    applied = Bundles(client_for(name)).apply(args.id, worktree=args.worktree, dry_run=args.dry_run)
    print_json(asdict(applied)) if args.json else print(applied_text(applied))
    if applied.needs_attention:
        raise CliError(attention_text(applied))
