from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from messaging.lib.errors import Refused


class Command(BaseCommand):
    help = "Not for this project: use `serve`."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("addrport", nargs="?")
        parser.add_argument("--noreload", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        raise Refused(
            "use_serve",
            "Django's development server cannot hold a request that waits for mail.",
            "Run `hcom-server serve`, which takes --host and --port.",
        )
