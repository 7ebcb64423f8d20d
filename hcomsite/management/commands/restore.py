from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from hcomsite.ops.first_start import store_name
from hcomsite.ops.restore import restore
from hcomsite.ops.tables import summary
from messaging.models import ServerIdentity


class Command(BaseCommand):
    help = "Load a backup into an empty store, SQLite or PostgreSQL, whichever kind it was made from."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="What `hcom-server backup` wrote.")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        rows = restore(file)
        self.stdout.write(f"Restored {summary(rows)} into {store_name()}.")
        if not rows[ServerIdentity._meta.db_table]:
            self.stdout.write(
                "This backup has no server id, so sessions that are running take this for another server, and leave"
                " the bus. In each, have the agent run `hcom start --as NAME`, or resume it through its launcher."
            )
