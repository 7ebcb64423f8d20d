"""Bundles that are given on a command line: by flags, or as JSON."""

from __future__ import annotations

import re
from argparse import Namespace
from typing import TYPE_CHECKING

from hcom_cli.bundles.api import Bundles
from hcom_cli.client import JSON, Client
from hcom_cli.errors import CliError
from hcom_cli.input_files import input_name, read_input
from hcom_cli.output import tell
from hcom_cli.shared.limits import BUNDLE_REQUEST_BYTES
from hcom_cli.shared.text.decoding import decode_text

if TYPE_CHECKING:
    from hcom_cli.shared.wire.bundles import HandoffJSON

_REF_FLAGS = ("events", "files", "transcript")


def send_with_bundle(client: Client, args: Namespace, message: JSON) -> HandoffJSON:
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


def read_bundle_file(path: str) -> JSON:
    source = input_name(path)
    return parse_bundle(decode_text(read_input(path, BUNDLE_REQUEST_BYTES), source), source)


def parse_bundle(text: str, source: str) -> JSON:
    import pyjson5

    if text.lstrip().startswith(("```", "~~~")):
        raise CliError(
            f"{source} starts with a Markdown code fence.", "Remove its first and last lines: give the JSON alone."
        )
    try:
        bundle = pyjson5.decode(text)
    except pyjson5.Json5Exception as error:
        raise CliError(f"{source} is not valid JSON{_place_of(error.message or '', text)}.") from None
    if not isinstance(bundle, dict):
        raise CliError(f"{source} must hold one JSON object, with a title, a description and refs.")
    return bundle


def _place_of(fault: str, text: str) -> str:
    """The parser gives an offset and the names of its tokens; a person needs the line."""
    if not text.strip():
        return ": it is empty"
    if not (offset := re.search(r"near (\d+)", fault)):
        return ": it is nested too deeply" if "nesting" in fault else ""
    number = text.count("\n", 0, max(int(offset[1]) - 1, 0))
    line = text.split("\n")[number].strip()
    cause = (
        "what opens there is never closed"
        if "Unclosed" in fault
        else "look for a missing comma or quote, or stray text"
    )
    return f" at line {number + 1}, {line[:60]!r}: {cause}"


def tell_warnings(warnings: list[str]) -> None:
    for warning in warnings:
        tell(f"Warning: {warning}")
