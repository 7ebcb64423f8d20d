"""Bundles that are given on a command line: by flags, or as JSON."""

import re
import sys
from argparse import Namespace
from pathlib import Path

from hcom_cli.bundles.api import Bundles
from hcom_cli.client import JSON, Client
from hcom_cli.errors import CliError
from hcom_cli.output import tell
from hcom_cli.shared.text.decoding import decode_text

_REF_FLAGS = ("events", "files", "transcript")
_LARGEST_JSON_MIB = 96


def send_with_bundle(client: Client, args: Namespace, message: JSON) -> JSON:
    """`hcom send` with any of the bundle flags."""
    bundle: JSON | str
    if args.bundle is None:
        bundle = bundle_from_flags(args)
    elif args.bundle.lstrip().startswith("{"):
        refuse_flags_beside("--bundle", args)
        bundle = parse_bundle(args.bundle, "--bundle")
    else:
        refuse_flags_beside("--bundle ID", args, "changed")
        bundle = args.bundle
    sent = Bundles(client).send(message, bundle, changed=args.changed)
    tell_warnings(sent["warnings"])
    return sent


def bundle_from_flags(args: Namespace) -> JSON:
    refs = {flag: values for flag in _REF_FLAGS if (values := getattr(args, flag))}
    return {"title": args.title or "", "description": args.description or "", "refs": refs, "extends": args.extends}


def refuse_flags_beside(source: str, args: Namespace, *others: str) -> None:
    for flag in ("title", "description", *_REF_FLAGS, "extends", *others):
        if getattr(args, flag) not in (None, False):
            raise CliError(f"{source} gives the whole bundle, so it cannot be combined with --{flag}.")


def read_input(path: str, largest_mib: int) -> bytes:
    """A file, or stdin for `-`. Reading stops at a size that the server would refuse anyway."""
    try:
        with sys.stdin.buffer if path == "-" else Path(path).expanduser().open("rb") as file:
            data = file.read((largest_mib << 20) + 1)
    except OSError as error:
        raise CliError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > largest_mib << 20:
        raise CliError(f"{path} is over the limit of {largest_mib} MiB.")
    return data


def read_bundle_file(path: str) -> JSON:
    source = "Standard input" if path == "-" else path
    return parse_bundle(decode_text(read_input(path, _LARGEST_JSON_MIB), source), source)


def parse_bundle(text: str, source: str) -> JSON:
    import pyjson5

    try:
        bundle = pyjson5.decode(text)
    except pyjson5.Json5Exception as error:
        raise CliError(f"{source} is not valid JSON{_place_of(error.message or '', text)}.") from None
    if not isinstance(bundle, dict):
        raise CliError(f"{source} must hold one JSON object, with a title, a description and refs.")
    return bundle


def _place_of(fault: str, text: str) -> str:
    """The parser gives an offset; a person needs the line."""
    if not (offset := re.search(r"near (\d+)", fault)) or not text.strip():
        return f": {fault}"
    number = text.count("\n", 0, max(int(offset[1]) - 1, 0))
    line = text.split("\n")[number].strip()
    return f" at line {number + 1}, {line[:60]!r}: {fault}"


def tell_warnings(warnings: list[str]) -> None:
    for warning in warnings:
        tell(f"Warning: {warning}")
