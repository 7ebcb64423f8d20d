"""The admin: every model to look at, and the moderation actions. Nothing else in it changes history."""

from django.contrib import admin

from hcomsite.admin import access, bundles, messaging

__all__ = ["access", "bundles", "messaging"]

admin.site.site_header = admin.site.site_title = "hcom moderation"
admin.site.enable_nav_sidebar = False
admin.site.index_title = "Records"
