"""Threads, lists of messages, and one message in its reply chain."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from hcomsite.pages.home import unanswered
from messaging import limits
from messaging.callers import Caller
from messaging.filters import MessageFilter, ThreadFilter, apply_filters
from messaging.lib.pages import paging
from messaging.lib.pages.base import page
from messaging.models import Delivery, Intent, Thread
from messaging.pages.compose import draft
from messaging.selectors.agents import agents_to_present, present_agent
from messaging.selectors.messages import find_message, messages_visible_to
from messaging.selectors.previews import brief_messages, full_messages, reply_chain
from messaging.selectors.threads import find_thread

_MEMBERS_SHOWN = 20


@page
def threads(request: HttpRequest, caller: Caller) -> HttpResponse:
    rows = apply_filters(ThreadFilter, request.GET, Thread.objects.all(), ignore=paging.PARAMETERS)
    window = paging.window(request, (rows, "last_event_id"))
    latest = {message["event_id"]: message for message in brief_messages(window.keys, caller)}
    shown = rows.filter(last_event_id__in=window.keys).order_by("-last_event_id")
    context = {"threads": [(thread, latest.get(thread.last_event_id)) for thread in shown], "window": window}
    return render(request, "messaging/threads.html", context)


@page
def thread(request: HttpRequest, caller: Caller, name: str) -> HttpResponse:
    found = find_thread(name)
    window = paging.window(request, (found.events.all(), "id"))
    members = agents_to_present().filter(threads=found).order_by("-status_at")[:_MEMBERS_SHOWN]
    shown = full_messages(window.keys[::-1], caller)
    context = {
        "thread": found,
        "window": window,
        "shown": shown,
        "members": sorted((present_agent(agent, caller) for agent in members), key=lambda agent: agent["name"]),
        "bundles": {message["bundle_id"]: message["bundle"] for message in shown if message["bundle"]}.values(),
        "draft": draft(caller, thread=found.name),
    }
    return render(request, "messaging/thread.html", context)


@page
def messages(request: HttpRequest, caller: Caller) -> HttpResponse:
    rows = apply_filters(MessageFilter, request.GET, messages_visible_to(caller), ignore=paging.PARAMETERS)
    # The same number either way, but only the message's own column lets the database use its index of intents.
    window = paging.window(request, (rows, "message__pk" if request.GET.get("intent") else "id"))
    return render(
        request,
        "messaging/messages.html",
        {"shown": full_messages(window.keys, caller), "window": window, "intents": Intent.values},
    )


@page
def inbox(request: HttpRequest, caller: Caller) -> HttpResponse:
    window = paging.window(request, (Delivery.objects.filter(agent=None), "message_id"))
    return render(request, "messaging/inbox.html", {"shown": full_messages(window.keys, caller), "window": window})


@page
def requests(request: HttpRequest, caller: Caller) -> HttpResponse:
    window = paging.window(request, (unanswered(), "id"), from_oldest=True)
    return render(
        request, "messaging/requests.html", {"shown": full_messages(window.keys[::-1], caller), "window": window}
    )


@page
def message(request: HttpRequest, caller: Caller, id: int) -> HttpResponse:
    event = find_message(caller, id)
    ancestors, replies, has_more = reply_chain(id)
    [whole] = full_messages([id], caller, limits.MESSAGE_BYTES)
    around = full_messages([*ancestors, *replies], caller)
    shown = sorted([whole, *around], key=lambda message: message["event_id"])
    for one in shown:
        one["parent_is_shown"] = one["reply_to"] in (id, *ancestors, *replies)
    # With no target, a reply to one's own message would reach nobody else.
    is_own = caller.user is not None and event.user_id == caller.user.pk and not event.thread
    to = " ".join(f"@{recipient['name']}" for recipient in whole["recipients"]) if is_own else ""
    context = {"subject": whole, "thread": event.thread, "shown": shown, "has_more": has_more}
    return render(request, "messaging/message.html", {**context, "draft": draft(caller, reply_to=str(id), to=to)})
