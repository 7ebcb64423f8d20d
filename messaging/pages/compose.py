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
from messaging.callers import Caller, address
from messaging.lib.errors import Refused
from messaging.lib.pages.base import action, form_page
from messaging.models import Agent, Event
from messaging.services.credentials import digest_of
from messaging.services.deliveries import mark_delivered
from messaging.services.idempotency import create_once
from messaging.services.sending import send_message

_FIELDS = ("text", "to", "intent", "thread", "reply_to")
_SUGGESTIONS = 100


def draft(caller: Caller, **fields: str) -> dict[str, Any]:
    live = Agent.objects.filter(stopped_at=None).order_by("name").values_list("name", "device")[:_SUGGESTIONS]
    targets = [f"@{address(name, device_id, caller.device_id)}" for name, device_id in live]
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
    thread = Event.objects.filter(pk=event_id).values_list("thread__name", flat=True).first()
    return redirect(
        f"{reverse('thread', args=[thread]) if thread else reverse('message', args=[event_id])}#m{event_id}"
    )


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


@action
def mark_read(request: HttpRequest, caller: Caller) -> HttpResponse:
    mark_delivered(None, [int(typed) for typed in request.POST.getlist("id") if re.fullmatch("[0-9]{1,18}", typed)])
    return redirect("inbox" if request.POST.get("back") == "inbox" else "home")
