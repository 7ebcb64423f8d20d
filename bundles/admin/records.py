from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse

from bundles import search_indexes
from bundles.models import (
    Bundle,
    BundleChange,
    BundleCommit,
    BundleEvent,
    BundleExchange,
    BundleFile,
    Content,
    ContentWords,
    Upload,
)
from messaging.lib.admin.base import RecordAdmin


@admin.register(Bundle)
class BundleAdmin(RecordAdmin):
    list_display = ("id", "title", "created_by", "beginning", "redacted", "created_at")
    list_filter = ("imported", "redacted")
    ordering = ("-event_id",)
    search_fields = ("pk", "created_by")
    search_help_text = "Words of the title or description, a whole id, or an author."
    text_index = search_indexes.BUNDLES
    texts = ("description", "refs", "checkout")

    def view_on_site(self, bundle: Bundle) -> str:
        return reverse("bundle", args=[bundle.pk])


@admin.register(BundleFile)
class BundleFileAdmin(RecordAdmin):
    list_display = ("path", "bundle_id", "size", "git_status", "omitted", "masked")
    list_filter = ("omitted", "git_status")
    search_fields = ("path__contains", "bundle")
    search_help_text = "Part of a path, or a bundle's id."

    def view_on_site(self, file: BundleFile) -> str:
        return reverse("bundle-file", args=[file.bundle_id, file.pk])


@admin.register(BundleCommit)
class BundleCommitAdmin(RecordAdmin):
    list_display = ("commit_id", "bundle_id", "masked")
    search_fields = ("commit_id__startswith", "bundle")
    search_help_text = "The beginning of a commit's id, or a bundle's id."


@admin.register(BundleChange)
class BundleChangeAdmin(RecordAdmin):
    list_display = ("path", "bundle_id", "commit_id", "size", "omitted", "masked")
    list_filter = ("omitted",)
    search_fields = ("path__contains", "bundle")
    search_help_text = "Part of a path, or a bundle's id."


@admin.register(BundleExchange)
class BundleExchangeAdmin(RecordAdmin):
    list_display = ("id", "bundle_id", "position")
    list_filter = (("content", admin.EmptyFieldListFilter),)
    search_fields = ("bundle",)
    search_help_text = "A bundle's id."

    def view_on_site(self, row: BundleExchange) -> str:
        return f"{reverse('bundle', args=[row.bundle_id])}#transcript"


@admin.register(BundleEvent)
class BundleEventAdmin(RecordAdmin):
    list_display = ("id", "bundle_id", "event_id")
    list_filter = (("event", admin.EmptyFieldListFilter),)
    search_fields = ("bundle", "event")
    search_help_text = "A bundle's id, or an event's."


@admin.register(Content)
class ContentAdmin(RecordAdmin):
    list_display = fields = ("sha256", "size")
    search_fields = ("pk",)
    search_help_text = "A whole SHA-256."

    def get_queryset(self, request: HttpRequest) -> QuerySet[Content]:
        return Content.objects.defer("data")


@admin.register(Upload)
class UploadAdmin(RecordAdmin):
    list_display = ("sha256", "device_id", "masked", "unused_since")
    list_filter = ("device",)
    search_fields = ("sha256",)
    search_help_text = "A whole SHA-256."


@admin.register(ContentWords)
class ContentWordsAdmin(RecordAdmin):
    list_display = fields = ("id", "content_id")
    search_fields = ("content",)
    search_help_text = "Words of the content, or its whole SHA-256."
    text_index = search_indexes.CONTENTS
