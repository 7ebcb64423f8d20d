"""Lists of messages, and one message in its reply chain."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from messaging.callers import Caller
from messaging.filters import MessageFilter, apply_filters
from messaging.lib.pages import paging
from messaging.lib.pages.base import page
from messaging.models import Intent
from messaging.pages.compose import draft
from messaging.selectors.messages import (
    find_message,
    mail_for,
    messages_visible_to,
    unanswered_requests,
    unread_mail_for_people,
)
from messaging.selectors.previews import messages_with_parents
from messaging.selectors.reply_chains import reply_chain
from messaging.selectors.waiting import unread_mail


@page
def messages(request: HttpRequest, caller: Caller) -> HttpResponse:
    rows = apply_filters(MessageFilter, paging.filters_in(request), messages_visible_to(caller))
    # Both keys hold the same number, but only the message's own lets the database use its index of intents.
    window = paging.window(request, (rows, "message__pk" if request.GET.get("intent") else "id"))
    context = {"shown": messages_with_parents(window.keys, caller), "window": window, "intents": Intent.values}
    return render(request, "messaging/messages.html", context)


@page
def inbox(request: HttpRequest, caller: Caller) -> HttpResponse:
    only_unread = bool(request.GET.get("unread"))
    window = paging.window(request, (unread_mail_for_people() if only_unread else mail_for(None), "message_id"))
    context = {
        "shown": messages_with_parents(window.keys, caller),
        "window": window,
        "only_unread": only_unread,
        "unread": unread_mail(),
    }
    return render(request, "messaging/inbox.html", context)


@page
def requests(request: HttpRequest, caller: Caller) -> HttpResponse:
    window = paging.window(request, (unanswered_requests(), "id"), from_oldest=True)
    context = {"shown": messages_with_parents(window.keys[::-1], caller), "window": window}
    return render(request, "messaging/requests.html", context)


@page
def message(request: HttpRequest, caller: Caller, id: int) -> HttpResponse:
    event = find_message(caller, id)
    chain = reply_chain(id, caller)
    # A bot reads only the replies to its own messages, so more words for it answer the same one.
    answers_bot = chain.subject["is_own"] and [one["state"] for one in chain.subject["recipients"]] == ["sent"]
    context = {
        "subject": chain.subject,
        "shown": chain.messages,
        "has_more": chain.has_more_replies,
        "thread": event.thread,
        "draft": draft(caller, reply_to=str(chain.subject["reply_to"] if answers_bot else id)),
    }
    return render(request, "messaging/message.html", context)
