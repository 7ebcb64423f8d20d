"""The admin's titles, and the lists of the site's own logs."""

from django.contrib import admin

from hcomsite.models import LoginAttempt, ModerationEntry
from messaging.lib.admin.base import RecordAdmin

admin.site.site_header = admin.site.site_title = "hcom moderation"
admin.site.enable_nav_sidebar = False
admin.site.index_title = "Records"


@admin.register(ModerationEntry)
class ModerationEntryAdmin(RecordAdmin):
    list_display = ("at", "moderator", "action", "target", "reason")
    list_filter = ("action", ("moderator", admin.RelatedOnlyFieldListFilter))
    list_select_related = ("moderator",)
    search_fields = ("target__icontains", "reason__icontains")
    search_help_text = "Part of a target or of a reason."


@admin.register(LoginAttempt)
class LoginAttemptAdmin(RecordAdmin):
    list_display = fields = ("at", "address")
    list_filter = ("at",)
    search_fields = ("address",)
    search_help_text = "An address."
