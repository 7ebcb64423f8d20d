from django.contrib import admin

from messaging.lib.admin.base import RecordAdmin
from messaging.models import Project, ProjectKey


@admin.register(Project)
class ProjectAdmin(RecordAdmin):
    list_display = ("name",)
    search_fields = ("name__icontains",)
    search_help_text = "Part of a name."


@admin.register(ProjectKey)
class ProjectKeyAdmin(RecordAdmin):
    list_display = ("key", "project")
    list_select_related = ("project",)
    search_fields = ("project__name",)
    search_help_text = "A project's name."
