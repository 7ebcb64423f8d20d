from django.urls import path

from messaging.pages import actions, agents, approvals, brake, changes, compose, events, messages, threads

urlpatterns = [
    path("changes/", changes.changes, name="changes"),
    path("threads/", threads.threads, name="threads"),
    path("threads/<str:name>/", threads.thread, name="thread"),
    path("messages/", messages.messages, name="messages"),
    path("messages/<int:id>/", messages.message, name="message"),
    path("messages/<int:id>/close/", actions.close, name="close-request"),
    path("messages/<int:id>/retract/", actions.retract, name="retract"),
    path("requests/", messages.requests, name="requests"),
    path("inbox/", messages.inbox, name="inbox"),
    path("inbox/read/", actions.mark_read, name="mark-read"),
    path("compose/", compose.compose, name="compose"),
    path("compose/reach/", compose.reach, name="reach"),
    path("agents/", agents.agents, name="agents"),
    path("agents/<str:name>/messages/", agents.messages, name="agent-messages"),
    path("agents/<str:name>/release/", brake.release, name="release"),
    path("agents/<str:name>/transcript/", agents.transcript, name="agent-transcript"),
    path("agents/<str:name>/transcript/<int:position>/", agents.exchange, name="transcript"),
    path("approvals/<str:id>/", approvals.approval, name="approval"),
    path("events/", events.events, name="events"),
]
