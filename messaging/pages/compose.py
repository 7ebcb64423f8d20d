"""Writing as the person who is logged in."""

import re
import secrets
from typing import Any

from django.contrib import messages as notices
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from hcom_cli.shared.text.mail import delay_text
from hcom_cli.shared.wire.messages import SentJSON
from messaging.callers import Caller
from messaging.lib.errors import Refused
from messaging.lib.pages.base import form_page
from messaging.models import Event
from messaging.selectors.agent_lists import live_addresses
from messaging.selectors.messages import find_message
from messaging.services.credentials import digest_of
from messaging.services.deliveries import mark_delivered
from messaging.services.idempotency import create_once
from messaging.services.sending import send_message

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
    if request.method != "POST":
        return render(request, "messaging/compose.html", {"draft": draft(caller, **fields)})
    try:
        # The same form sent twice, by a double click or a reload, is one message.
        key = digest_of(repr((request.user.pk, request.POST.get("key") or secrets.token_hex(), fields)))
        sent = create_once(key, key, lambda: _send(caller, fields))
    except Refused as refusal:
        context = {"draft": draft(caller, **fields), "refusal": refusal}
        return render(request, "messaging/compose.html", context, status=refusal.status)
    if not sent["recipients"]:
        notices.warning(request, "Stored, but sent to nobody: no live agent is a recipient.")
    elif delay := delay_text(sent):
        notices.warning(request, delay)
    event_id = sent["event_id"]
    thread = find_message(caller, event_id).thread
    destination = reverse("thread", args=[thread.name]) if thread else reverse("message", args=[event_id])
    return redirect(f"{destination}#m{event_id}")


def _send(caller: Caller, fields: dict[str, str]) -> SentJSON:
    sent = send_message(
        caller,
        # A browser sends every line break as CRLF.
        text=fields["text"].replace("\r\n", "\n"),
        to=[f"@{word.removeprefix('@')}" for word in re.findall(r"[^\s,]+", fields["to"])],
        intent=fields["intent"] or None,
        thread=fields["thread"].strip() or None,
        reply_to=fields["reply_to"].strip() or None,
    )
    if parent_id := Event.objects.get(pk=sent["event_id"]).message.reply_to_id:
        mark_delivered(None, [parent_id])
    return sent
