"""Writing as the person who is logged in."""

import re
import secrets
from typing import Any

from django.contrib import messages as notices
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from hcom_cli.shared.text.mail import delay_text, masked_text
from hcom_cli.shared.wire.messages import SentJSON
from messaging.callers import Caller
from messaging.lib.errors import Refused
from messaging.lib.pages.base import form_page
from messaging.selectors.agent_lists import live_addresses
from messaging.selectors.messages import find_message
from messaging.services.credentials import digest_of
from messaging.services.idempotency import create_once
from messaging.services.sending import screen_message, send_message

_FIELDS = ("text", "to", "intent", "thread", "reply_to")
_SUGGESTIONS = 100


def draft(caller: Caller, **fields: str) -> dict[str, Any]:
    """What messaging/parts/compose.html shows: these fields filled in, and targets to suggest."""
    targets = [f"@{address}" for address in live_addresses(caller, _SUGGESTIONS)]
    return {**dict.fromkeys(_FIELDS, ""), **fields, "targets": [*targets, "@all"], "key": secrets.token_hex(16)}


@form_page
def compose(request: HttpRequest, caller: Caller) -> HttpResponse:
    given = request.POST if request.method == "POST" else request.GET
    fields = {name: given.get(name, "") for name in _FIELDS}
    # A link can fill in the form, but cannot turn masking off.
    fields["keep_secrets"] = request.POST.get("keep_secrets", "")
    if request.method != "POST":
        return render(request, "messaging/compose.html", {"draft": draft(caller, **fields)})
    # The same form sent twice, by a double click or a reload, is one message.
    key = digest_of(repr((request.user.pk, request.POST.get("key") or secrets.token_hex(), fields)))
    try:
        sent = _send_once(caller, fields, key)
    except Refused as refusal:
        context = {"draft": draft(caller, **fields), "refusal": refusal}
        return render(request, "messaging/compose.html", context, status=refusal.status)
    if masked := masked_text(sent, "tick Keep secrets"):
        notices.warning(request, masked)
    if not sent["recipients"]:
        notices.warning(request, "Stored, but sent to nobody: no live agent is a recipient.")
    elif delay := delay_text(sent):
        notices.warning(request, delay)
    event_id = sent["event_id"]
    thread = find_message(caller, event_id).thread
    destination = reverse("thread", args=[thread.name]) if thread else reverse("message", args=[event_id])
    return redirect(f"{destination}#m{event_id}")


def _send_once(caller: Caller, fields: dict[str, str], key: str) -> SentJSON:
    thread = fields["thread"].strip() or None
    # A browser sends every line break as CRLF.
    text = screen_message(fields["text"].replace("\r\n", "\n"), thread, bool(fields["keep_secrets"]))
    to = [f"@{word.removeprefix('@')}" for word in re.findall(r"[^\s,]+", fields["to"])]
    intent, reply_to = fields["intent"] or None, fields["reply_to"].strip() or None
    return create_once(
        key, key, lambda: send_message(caller, text=text, to=to, intent=intent, thread=thread, reply_to=reply_to)
    )
