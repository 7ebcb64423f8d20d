from django.apps import AppConfig


class SiteConfig(AppConfig):
    name = "hcomsite"
    verbose_name = "Logs"
