from django.contrib import admin

from hcomsite.admin.base import RecordAdmin
from hcomsite.models import LoginAttempt, ModerationEntry
from messaging.models import Device, IdempotencyRecord, OneTimeCode, Token


@admin.register(ModerationEntry)
class ModerationEntryAdmin(RecordAdmin):
    list_display = ("at", "moderator", "action", "target", "reason")
    list_filter = ("action", ("moderator", admin.RelatedOnlyFieldListFilter))
    list_select_related = ("moderator",)
    search_fields = ("target__icontains", "reason__icontains")
    search_help_text = "Part of a target or of a reason."


@admin.register(Device)
class DeviceAdmin(RecordAdmin):
    list_display = ("id", "name", "is_owner", "created_at", "revoked_at")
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


@admin.register(LoginAttempt)
class LoginAttemptAdmin(RecordAdmin):
    list_display = fields = ("at", "address")
    list_filter = ("at",)
    search_fields = ("address",)
    search_help_text = "An address."
