from django.contrib import admin

from messaging.lib.admin.base import RecordAdmin
from messaging.models import Device, Fingerprint, IdempotencyRecord, OneTimeCode, ServerIdentity, Share, Token


@admin.register(Device)
class DeviceAdmin(RecordAdmin):
    list_display = ("id", "name", "is_owner", "account", "created_at", "revoked_at")
    list_select_related = ("account",)
    list_filter = (("revoked_at", admin.EmptyFieldListFilter),)
    ordering = ("-created_at",)
    search_fields = ("pk__iexact", "name__icontains")
    search_help_text = "An id, or part of a name."


@admin.register(Token)
class TokenAdmin(RecordAdmin):
    list_display = ("__str__", "label", "agent", "bot_name", "created_at", "revoked_at")
    list_filter = (("revoked_at", admin.EmptyFieldListFilter), "device")
    list_select_related = ("agent",)
    search_fields = ("pk", "label__icontains", "bot_name", "agent__name")
    search_help_text = "An id, part of a label, or the name of a bot or an agent."


@admin.register(OneTimeCode)
class OneTimeCodeAdmin(RecordAdmin):
    list_display = fields = ("purpose", "expires_at")
    list_filter = ("purpose",)
    ordering = ("-expires_at",)
    search_fields = ("purpose",)
    search_help_text = "login or invite."


@admin.register(IdempotencyRecord)
class IdempotencyRecordAdmin(RecordAdmin):
    list_display = fields = ("key", "created_at")
    list_filter = ("created_at",)
    ordering = ("-created_at",)
    search_fields = ("pk",)
    search_help_text = "A whole key, as stored."


@admin.register(Fingerprint)
class FingerprintAdmin(RecordAdmin):
    # Not the digest, against which a reader could test guesses.
    list_display = fields = ("id", "form", "agent")
    list_filter = ("form",)
    list_select_related = ("agent",)
    search_fields = ("agent__name",)
    search_help_text = "An agent's name."


@admin.register(ServerIdentity)
class ServerIdentityAdmin(RecordAdmin):
    list_display = ("id",)
    search_fields = ("pk",)
    search_help_text = "A whole id."


@admin.register(Share)
class ShareAdmin(RecordAdmin):
    list_display = ("id", "agent", "start", "end")
    list_select_related = ("agent",)
    search_fields = ("agent__name",)
    search_help_text = "An agent's name."
