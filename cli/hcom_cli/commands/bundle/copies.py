import re
import sys
from dataclasses import asdict
from pathlib import Path

from hcom_cli.acting import client_for
from hcom_cli.arguments import Parser
from hcom_cli.bundles.api import Bundles
from hcom_cli.bundles.inline import tell_warnings
from hcom_cli.bundles.views import diff_text
from hcom_cli.commands.bundle.show import parser_with_id
from hcom_cli.errors import CliError
from hcom_cli.input_files import read_input
from hcom_cli.output import print_json, tell
from hcom_cli.shared.atomic import atomic_write
from hcom_cli.shared.limits import CHAIN_BYTES
from hcom_cli.shared.text.decoding import decode_text
from hcom_cli.shared.text.terminal import safe_text
from hcom_cli.shared.text.wording import count_text, size_text


def file(argv: list[str], name: str | None) -> None:
    parser = parser_with_id("file", "Print a saved copy: byte for byte, unless to a terminal.", "a1b2 src/auth.py")
    parser.add_argument("path", metavar="PATH", help="as the bundle shows it, or from this folder")
    parser.flag("--diff", help="its uncommitted diff instead, for `git apply`")
    args = parser.read(argv)
    data = Bundles(client_for(name)).file(args.id, args.path, diff=args.diff)
    sys.stdout.buffer.write(safe_text(decode_text(data)).encode() if sys.stdout.isatty() else data)


def diff(argv: list[str], name: str | None) -> None:
    parser = parser_with_id("diff", "From a bundle's saved copies to your working tree.", "a1b2", "a1b2 c3d4")
    parser.add_argument("other", nargs="?", metavar="ID", help="to this bundle's instead")
    parser.flag("--json", help="print JSON")
    args = parser.read(argv)
    changes = Bundles(client_for(name)).diff(args.id, args.other)
    masked = (one["path"] for one in changes if re.search(r"(?m)^[+-].*\[masked\]", one["hunks"] or ""))
    tell_warnings([f"The diff of {path} has [masked] in place of a credential." for path in masked])
    if args.json:
        print_json(changes)
    elif changes:
        print(diff_text(changes), end="")
    else:
        tell("No differences in the files that it saved.")


def restore(argv: list[str], name: str | None) -> None:
    parser = parser_with_id("restore", "Write a bundle's saved copies into a folder.", "a1b2 --to /tmp/review")
    parser.add_argument("--to", required=True, metavar="DIR", help="it stands for the root of the checkout")
    parser.flag("--force", help="overwrite files that differ")
    parser.flag("--json", help="print JSON")
    args = parser.read(argv)
    if not args.to:
        parser.error("--to needs a folder")
    done = Bundles(client_for(name)).restore(args.id, args.to, force=args.force)
    tell_warnings([f"{path} has [masked] in place of its credentials." for path in done.masked])
    tell_warnings([f"{place} keeps your value, and the author's may differ." for place in done.kept_values])
    tell_warnings([f"{path} was not saved: {why}." for path, why in done.not_saved.items()])
    kept = f"; {len(done.already_there)} already there" if done.already_there else ""
    summary = f"Restored {count_text(len(done.written), 'file')} to {args.to}{kept}."
    print_json(asdict(done)) if args.json else print(safe_text(summary))
    if done.outside:
        raise CliError(
            f"Not restored, as they would land outside {args.to} or in .git: {', '.join(done.outside)}.",
            "`hcom bundle file` prints them.",
        )


def export(argv: list[str], name: str | None) -> None:
    parser = parser_with_id("export", "Write a bundle and its ancestors to one file.", "a1b2 -o auth-fix.zip")
    parser.add_argument("-o", "--output", required=True, metavar="FILE", help="or - for stdout")
    args = parser.read(argv)
    if not (target := Path(args.output).expanduser()).name or (args.output == "-" and sys.stdout.isatty()):
        parser.error("-o needs a file, or a pipe")
    archive = Bundles(client_for(name)).export(args.id)
    if args.output == "-":
        sys.stdout.buffer.write(archive)
        return
    # A device or a pipe is written to, never replaced.
    if target.exists() and not target.is_file():
        target.write_bytes(archive)
    else:
        with atomic_write(target.resolve()) as draft:
            draft.write(archive)
    tell(f"Wrote {args.output} ({size_text(len(archive))}).")


def import_(argv: list[str], name: str | None) -> None:
    parser = Parser(
        "bundle import", "Import an export, and print its bundle's id.", ["hcom bundle import auth-fix.zip"]
    )
    parser.add_argument("path", metavar="FILE", help="or - for stdin")
    parser.flag("--json", help="print JSON")
    args = parser.read(argv)
    archive = read_input(args.path, CHAIN_BYTES)
    done = Bundles(client_for(name)).import_(archive)
    if masked := done.get("masked"):
        tell_warnings([f"Masked {count_text(masked, 'credential')}."])
    tell(f"Imported {count_text(len(done['imported']), 'bundle')}; {len(done['already_there'])} already there.")
    print_json(done) if args.json else print(done["bundle_id"])
