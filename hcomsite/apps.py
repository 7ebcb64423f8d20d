from importlib import import_module

from django.apps import AppConfig
from django.core import checks
from django.db.models.signals import post_migrate

from hcomsite.search.repair import check_indexes, repair_indexes


class SiteConfig(AppConfig):
    name = "hcomsite"
    verbose_name = "Logs"

    def ready(self) -> None:
        # Django looks for the admin's lists only in an app's own `admin` module.
        import_module("hcomsite.notifications.admin")
        post_migrate.connect(repair_indexes, sender=self)
        checks.register(check_indexes, checks.Tags.database)
