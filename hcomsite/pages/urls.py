from django.urls import path

from bundles.pages import bundles, chains
from hcomsite.pages import home, search
from messaging.pages import agents, compose, events, messages

urlpatterns = [
    path("", home.home, name="home"),
    path("changes/", home.changes, name="changes"),
    path("threads/", messages.threads, name="threads"),
    path("threads/<str:name>/", messages.thread, name="thread"),
    path("messages/", messages.messages, name="messages"),
    path("messages/<int:id>/", messages.message, name="message"),
    path("requests/", messages.requests, name="requests"),
    path("inbox/", messages.inbox, name="inbox"),
    path("inbox/read/", compose.mark_read, name="mark-read"),
    path("compose/", compose.compose, name="compose"),
    path("agents/", agents.agents, name="agents"),
    path("agents/<str:name>/", agents.agent, name="agent"),
    path("agents/<str:name>/bundles/", agents.agent_bundles, name="agent-bundles"),
    path("agents/<str:name>/transcript/", agents.transcript, name="agent-transcript"),
    path("agents/<str:name>/transcript/<int:position>/", agents.exchange, name="transcript"),
    path("bundles/", bundles.bundles, name="bundles"),
    path("bundles/<str:id>/", bundles.bundle, name="bundle"),
    path("bundles/<str:id>/files/<int:file_id>/", bundles.file, name="bundle-file"),
    path("bundles/<str:id>/chain/", chains.chain, name="chain"),
    path("events/", events.events, name="events"),
    path("search/", search.search, name="search"),
]
