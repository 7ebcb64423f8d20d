"""Lists of messages, and one message in its reply chain."""

import re

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from messaging.callers import Caller
from messaging.filters import MessageFilter, apply_filters
from messaging.lib.pages import paging
from messaging.lib.pages.base import action, page
from messaging.models import Intent
from messaging.pages.compose import draft
from messaging.selectors.messages import find_message, mail_for, messages_visible_to, unanswered_requests
from messaging.selectors.previews import messages_with_parents
from messaging.selectors.reply_chains import reply_chain
from messaging.services.deliveries import mark_delivered


@page
def messages(request: HttpRequest, caller: Caller) -> HttpResponse:
    rows = apply_filters(MessageFilter, request.GET, messages_visible_to(caller), ignore=paging.PARAMETERS)
    # Both keys hold the same number, but only the message's own lets the database use its index of intents.
    window = paging.window(request, (rows, "message__pk" if request.GET.get("intent") else "id"))
    context = {"shown": messages_with_parents(window.keys, caller), "window": window, "intents": Intent.values}
    return render(request, "messaging/messages.html", context)


@page
def inbox(request: HttpRequest, caller: Caller) -> HttpResponse:
    window = paging.window(request, (mail_for(None), "message_id"))
    context = {"shown": messages_with_parents(window.keys, caller), "window": window}
    return render(request, "messaging/inbox.html", context)


@action
def mark_read(request: HttpRequest, caller: Caller) -> HttpResponse:
    mark_delivered(None, [int(typed) for typed in request.POST.getlist("id") if re.fullmatch("[0-9]{1,18}", typed)])
    return redirect("inbox" if request.POST.get("back") == "inbox" else "home")


@page
def requests(request: HttpRequest, caller: Caller) -> HttpResponse:
    window = paging.window(request, (unanswered_requests(), "id"), from_oldest=True)
    context = {"shown": messages_with_parents(window.keys[::-1], caller), "window": window}
    return render(request, "messaging/requests.html", context)


@page
def message(request: HttpRequest, caller: Caller, id: int) -> HttpResponse:
    event = find_message(caller, id)
    chain = reply_chain(id, caller)
    # With no target, a reply to one's own message would reach nobody else, so the form offers its recipients.
    is_own = caller.user is not None and event.user_id == caller.user.pk and not event.thread
    to = " ".join(f"@{recipient['name']}" for recipient in chain.subject["recipients"]) if is_own else ""
    context = {
        "subject": chain.subject,
        "shown": chain.messages,
        "has_more": chain.has_more_replies,
        "thread": event.thread,
        "draft": draft(caller, reply_to=str(id), to=to),
    }
    return render(request, "messaging/message.html", context)
