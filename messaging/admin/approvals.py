from django.contrib import admin

from messaging.lib.admin.base import RecordAdmin
from messaging.models import Approval


@admin.register(Approval)
class ApprovalAdmin(RecordAdmin):
    list_display = ("key", "agent", "kind", "beginning", "state", "closed_by", "asked_at")
    # Not the content, which is for the device's person alone.
    fields = ("key", "agent", "kind", "summary", "asked_at", "state", "closed_by", "reason", "answers")
    list_filter = ("state", "kind")
    list_select_related = ("agent",)
    search_fields = ("key", "agent__name")
    search_help_text = "An id, or an agent's name."
    texts = ("summary", "content")
