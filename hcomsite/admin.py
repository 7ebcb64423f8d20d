"""The admin's titles, its accounts, the lists of the site's own logs, and the action that spans both apps."""

from django.contrib import admin
from django.contrib.auth.models import User

from hcomsite.login.accounts import AccountAdmin
from hcomsite.models import LoginAttempt, ModerationEntry
from hcomsite.moderation.removal import remove_from_transcripts
from messaging.lib.admin.actions import ACTIONS, FOR_GOOD, Action
from messaging.lib.admin.base import RecordAdmin
from messaging.models import Message
from messaging.search_indexes import MESSAGES, PROMPTS, STEPS
from messaging.services.moderation import redact_message

admin.site.site_header = admin.site.site_title = "hcom moderation"
admin.site.enable_nav_sidebar = False
admin.site.index_title = "Records"
admin.site.unregister(User)
admin.site.register(User, AccountAdmin)

ACTIONS["redact-message"] = Action(
    Message,
    "Redact",
    "Its text leaves the API, the pages, search, unread mail, every bundle, and the exchanges that sent or read it. "
    f"A long text, or one with a random part, leaves all of those agents' transcripts and is kept out. {FOR_GOOD}",
    lambda one, _: redact_message(one),
    [MESSAGES, PROMPTS, STEPS],
    prepare=remove_from_transcripts,
)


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
