from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from messaging.callers import Caller
from messaging.filters import ThreadFilter, apply_filters
from messaging.lib.pages import paging
from messaging.lib.pages.base import page
from messaging.pages.compose import draft
from messaging.selectors.agent_lists import recently_active_members
from messaging.selectors.previews import message_previews, messages_with_parents
from messaging.selectors.threads import find_thread, threads_ending_with, threads_to_present
from messaging.selectors.waiting import thread_counts, thread_rows

_MEMBERS_SHOWN = 20


@page
def threads(request: HttpRequest, caller: Caller) -> HttpResponse:
    rows = apply_filters(ThreadFilter, paging.filters_in(request), threads_to_present())
    window = paging.window(request, (rows, "last_event_id"))
    latest = message_previews(window.keys, caller)
    shown = thread_rows(threads_ending_with(window.keys), latest)
    return render(request, "messaging/threads.html", {"threads": shown, "window": window})


@page
def thread(request: HttpRequest, caller: Caller, name: str) -> HttpResponse:
    found = find_thread(name)
    window = paging.window(request, (found.events.all(), "id"))
    shown = messages_with_parents(window.keys[::-1], caller)
    questions = [message for message in shown if message["asks_people"] and not message["is_own"]]
    question = {"question": str(questions[-1]["event_id"]), "asker": questions[-1]["from"]} if questions else {}
    context = {
        "thread": found,
        "window": window,
        "shown": shown,
        "counts": thread_counts([found])[0],
        "members": recently_active_members(found, caller, _MEMBERS_SHOWN),
        "draft": draft(caller, thread=found.name, **question),
    }
    return render(request, "messaging/thread.html", context)
