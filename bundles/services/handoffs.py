"""A message and its bundle, stored together or not at all."""

from typing import Any

from bundles.models import Bundle
from bundles.selectors.bundles import find_bundle
from bundles.services.creation import BundlePlan, create_bundle
from hcom_cli.shared.wire.bundles import HandoffJSON
from messaging.callers import Author, Caller
from messaging.lib.errors import Refused
from messaging.services.sending import Attachment, send_message

# A summary is for the inbox, where a hook shows 8,000 bytes in all.
_SUMMARY_LINE_LENGTH = 300


def send_handoff(caller: Caller, *, bundle: BundlePlan | str, **message: Any) -> HandoffJSON:
    """`bundle` is a new one, or the id of one that exists. The rest are the keywords of `send_message`."""
    warnings: list[str] = []

    def attach(author: Author) -> Attachment:
        if isinstance(bundle, str):
            attached = _existing(bundle)
        else:
            created = create_bundle(caller, bundle, author)
            warnings.extend(created["warnings"])
            attached = Bundle.objects.get(pk=created["bundle_id"])
        return Attachment(attached.pk, summary_of(attached))

    return {**send_message(caller, attach=attach, **message), "warnings": warnings}


def summary_of(bundle: Bundle) -> str:
    kinds = [kind for kind in ("events", "files", "transcript") if bundle.refs[kind]]
    lines = [f"[Bundle {bundle.pk}]", f"Title: {bundle.title}", f"Description: {_one_line(bundle.description)}"]
    lines += ["Refs:", *(f"  {kind}: {_one_line(','.join(bundle.refs[kind]))}" for kind in kinds)] if kinds else []
    lines += [f"Extends: {bundle.parent_id}"] if bundle.parent_id else []
    return "\n".join([*lines, "", "View bundle:", f"  hcom bundle cat {bundle.pk}"])


def _existing(typed: str) -> Bundle:
    try:
        return find_bundle(typed)
    except Refused as refusal:
        raise Refused(refusal.code, refusal.detail, refusal.hint) from None


def _one_line(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _SUMMARY_LINE_LENGTH else f"{line[:_SUMMARY_LINE_LENGTH]}..."
