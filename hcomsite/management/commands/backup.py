from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from hcomsite.ops.backup import back_up
from hcomsite.ops.first_start import require_store, store_name
from hcomsite.ops.tables import summary


class Command(BaseCommand):
    help = "Write the whole store to one file. The server can go on serving."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="Such as hcom.jsonl.gz. An old backup is replaced.")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        require_store(up_to_date=False)
        self.stdout.write(f"Saved {summary(back_up(file.resolve()))} from {store_name()} to {file}.")
