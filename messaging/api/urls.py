from django.urls import path

from messaging.api import agents, events, inbox, messages, subscriptions, tokens, transcripts

urlpatterns = [
    path("messages/", messages.Messages.as_view()),
    path("inbox/", inbox.InboxView.as_view()),
    path("inbox/receipts/", inbox.Receipts.as_view()),
    path("messages/<int:id>/", messages.MessageDetail.as_view()),
    path("messages/<int:id>/retract/", messages.Retraction.as_view()),
    path("requests/", messages.Requests.as_view()),
    path("threads/", messages.Threads.as_view()),
    path("threads/<str:name>/", messages.ThreadDetail.as_view()),
    path("events/", events.Events.as_view()),
    path("events/stream/", events.EventStream.as_view()),
    path("agents/", agents.Agents.as_view()),
    path("agents/<str:name>/", agents.AgentDetail.as_view()),
    path("agents/<str:name>/stop/", agents.AgentStop.as_view()),
    path("agents/<str:name>/status/", agents.AgentStatus.as_view()),
    path("agents/<str:name>/shares/", agents.Shares.as_view()),
    path("agents/<str:name>/transcript/", transcripts.Transcript.as_view()),
    path("transcripts/", transcripts.Timeline.as_view()),
    path("subscriptions/", subscriptions.Subscriptions.as_view()),
    path("subscriptions/<str:id>/", subscriptions.SubscriptionDetail.as_view()),
    path("status/", agents.ServerStatus.as_view()),
    path("enrolments/", tokens.Enrolments.as_view()),
    path("devices/", tokens.Devices.as_view()),
    path("devices/<str:id>/revoke/", tokens.DeviceRevocation.as_view()),
    path("tokens/", tokens.Tokens.as_view()),
    path("tokens/<int:id>/revoke/", tokens.TokenRevocation.as_view()),
]
