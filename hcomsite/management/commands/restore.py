from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from hcomsite.ops.first_start import store_name
from hcomsite.ops.restore import restore
from hcomsite.ops.tables import summary


class Command(BaseCommand):
    help = "Load a backup into an empty store, SQLite or PostgreSQL, whichever kind it was made from."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="What `hcom-server backup` wrote.")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        self.stdout.write(f"Restored {summary(restore(file))} into {store_name()}.")
