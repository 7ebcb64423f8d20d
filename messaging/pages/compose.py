"""Writing as the person who is logged in."""

import re
import secrets
from collections.abc import Mapping
from typing import Any

from django.contrib import messages as notices
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from hcom_cli.shared.text.mail import delay_text, masked_text
from hcom_cli.shared.wire.messages import SentJSON
from messaging.callers import Caller
from messaging.lib.errors import Refused
from messaging.lib.pages.base import form_page, page
from messaging.selectors.agent_lists import live_addresses
from messaging.selectors.messages import find_message
from messaging.services.credentials import digest_of
from messaging.services.drafts import Addressing, parent_of, reach_of_draft
from messaging.services.idempotency import create_once
from messaging.services.sending import screen_message, send_message

_FIELDS = ("text", *Addressing._fields)
_SUGGESTIONS = 100


def draft(caller: Caller, **given: str) -> dict[str, Any]:
    """What messaging/parts/compose.html shows: these fields filled in, whom they reach, and targets to suggest."""
    fields = dict.fromkeys(_FIELDS, "") | given
    targets = [f"@={address}" for address in live_addresses(caller, _SUGGESTIONS)]
    return {**fields, **_reach(caller, fields), "targets": [*targets, "@all"], "key": secrets.token_hex(16)}


def _addressing(fields: Mapping[str, Any]) -> Addressing:
    to = [f"@{word.removeprefix('@')}" for word in re.findall(r"[^\s,]+", fields.get("to", ""))]
    return Addressing(to, *(fields.get(name, "").strip() or None for name in Addressing._fields[1:]))


def _reach(caller: Caller, fields: Mapping[str, Any]) -> dict[str, Any]:
    addressing = _addressing(fields)
    try:
        return {"reach": reach_of_draft(caller, addressing), "parent": parent_of(caller, addressing)}
    except Refused as refusal:
        return {"obstacle": refusal}


@page
def reach(request: HttpRequest, caller: Caller) -> HttpResponse:
    """The form's line that says who will get the message, which its script asks for as the fields change."""
    return render(request, "messaging/parts/reach.html", {"draft": _reach(caller, request.GET)})


@form_page
def compose(request: HttpRequest, caller: Caller) -> HttpResponse:
    """The form's script asks for JSON, so that a failure leaves the writer on their page."""
    given = request.POST if request.method == "POST" else request.GET
    fields = {name: given.get(name, "") for name in _FIELDS}
    # A link can fill in the form, but cannot turn masking off.
    fields["keep_secrets"] = request.POST.get("keep_secrets", "")
    if request.method != "POST":
        return render(request, "messaging/compose.html", {"draft": draft(caller, **fields)})
    is_script = not request.accepts("text/html")
    # The same form sent twice, by a double click or a retry, is one message. Its first send may have answered the
    # question that it stood under, so that is no part of what makes it the same.
    key = digest_of(repr((request.user.pk, request.POST.get("key") or secrets.token_hex(), fields | {"question": ""})))
    try:
        sent = _send_once(caller, fields, key)
    except Refused as refusal:
        if is_script:
            return JsonResponse({"refusal": f"{refusal.detail} {refusal.hint}"}, status=refusal.status)
        context = {"draft": draft(caller, **fields), "refusal": refusal}
        return render(request, "messaging/compose.html", context, status=refusal.status)
    _warn(request, sent)
    event_id = sent["event_id"]
    thread = find_message(caller, event_id).thread
    destination = reverse("thread", args=[thread.name]) if thread else reverse("message", args=[event_id])
    return JsonResponse({"next": f"{destination}#m{event_id}"}) if is_script else redirect(f"{destination}#m{event_id}")


def _send_once(caller: Caller, fields: dict[str, str], key: str) -> SentJSON:
    addressing = _addressing(fields)
    # A browser sends every line break as CRLF.
    text = screen_message(fields["text"].replace("\r\n", "\n"), addressing.thread, bool(fields["keep_secrets"]))

    def send() -> SentJSON:
        to, intent, thread, *_ = addressing
        return send_message(
            caller, text=text, to=to, intent=intent, thread=thread, reply_to=parent_of(caller, addressing)
        )

    return create_once(key, key, send)


def _warn(request: HttpRequest, sent: SentJSON) -> None:
    if masked := masked_text(sent, "tick Keep secrets"):
        notices.warning(request, masked)
    if not sent["recipients"]:
        notices.warning(request, "Stored, but sent to nobody: no live agent is a recipient.")
    elif delay := delay_text(sent):
        notices.warning(request, delay)
