from django.contrib import admin
from django.urls import reverse

from messaging import search_indexes
from messaging.lib.admin.base import RecordAdmin
from messaging.models import Agent, Cursor, Delivery, Event, Exchange, Message, Step, Subscription, Thread


@admin.register(Agent)
class AgentAdmin(RecordAdmin):
    list_display = ("name", "device", "project", "status", "tool", "muted", "status_at")
    list_filter = ("status", "muted", "device", "project")
    list_select_related = ("device", "project")
    search_fields = ("name__icontains", "device")
    search_help_text = "Part of a name, or a device."

    def view_on_site(self, agent: Agent) -> str:
        return reverse("agent", args=[agent])


@admin.register(Thread)
class ThreadAdmin(RecordAdmin):
    list_display = ("name", "message_count", "last_message_at", "locked")
    list_filter = ("locked",)
    ordering = ("-last_event_id",)
    search_fields = ("name__icontains",)
    search_help_text = "Part of a name."

    def view_on_site(self, thread: Thread) -> str:
        return reverse("thread", args=[thread.name])


@admin.register(Message)
class MessageAdmin(RecordAdmin):
    list_display = ("__str__", "sender", "thread", "intent", "beginning", "sent")
    list_filter = ("intent",)
    list_select_related = ("event__thread",)
    search_fields = ("pk", "bundle_id")
    search_help_text = "Words of the text, an id, or a bundle's id."
    text_index = search_indexes.MESSAGES
    texts = ("text", "bundle_summary")

    def sender(self, message: Message) -> str:
        return message.event.actor

    def thread(self, message: Message) -> Thread | None:
        return message.event.thread

    def sent(self, message: Message) -> object:
        return message.event.timestamp

    def view_on_site(self, message: Message) -> str:
        return reverse("message", args=[message.pk])


@admin.register(Delivery)
class DeliveryAdmin(RecordAdmin):
    list_display = ("__str__", "agent", "state", "delivered_at", "awaits_answer")
    list_filter = ("queued", "awaits_answer")
    list_select_related = ("agent",)
    search_fields = ("message",)
    search_help_text = "A message's id."


@admin.register(Event)
class EventAdmin(RecordAdmin):
    list_display = ("id", "timestamp", "type", "actor", "actor_kind", "status", "beginning")
    list_filter = ("type",)
    search_fields = ("pk", "actor")
    search_help_text = "An id, or an actor's name."
    texts = ("detail", "data")


@admin.register(Exchange)
class ExchangeAdmin(RecordAdmin):
    list_display = ("__str__", "agent", "beginning", "redacted", "timestamp")
    list_filter = ("agent__device",)
    list_select_related = ("agent",)
    search_fields = ("pk",)
    search_help_text = "Words of the prompt, or an id."
    text_index = search_indexes.PROMPTS
    texts = ("prompt",)

    def view_on_site(self, exchange: Exchange) -> str:
        return reverse("transcript", args=[exchange.agent, exchange.position])


@admin.register(Step)
class StepAdmin(RecordAdmin):
    list_display = ("id", "exchange_id", "kind", "tool", "is_error", "beginning")
    list_filter = ("kind", "is_error")
    search_fields = ("exchange",)
    search_help_text = "Words of the text, command or output, or an exchange's id."
    text_index = search_indexes.STEPS
    texts = ("text", "command", "input", "output", "edits")


@admin.register(Subscription)
class SubscriptionAdmin(RecordAdmin):
    list_display = ("id", "agent", "query", "once", "created_at")
    list_filter = ("once",)
    list_select_related = ("agent",)
    ordering = ("-created_at",)
    search_fields = ("pk", "agent__name")
    search_help_text = "An id, or an agent's name."


@admin.register(Cursor)
class CursorAdmin(RecordAdmin):
    list_display = ("reader", "position")
    search_fields = ("pk",)
    search_help_text = "A reader's name."
