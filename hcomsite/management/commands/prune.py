from argparse import ArgumentParser, ArgumentTypeError
from datetime import UTC, datetime
from typing import Any

from django.core.management.base import BaseCommand

from hcomsite.ops.first_start import require_store
from hcomsite.ops.pruning import prune, shrink_idle_store


def _moment(typed: str) -> datetime:
    try:
        moment = datetime.fromisoformat(typed.strip())
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise ArgumentTypeError(f"{typed!r} is not a date such as 2026-01-31 or 2026-01-31T09:00+01:00") from None


class Command(BaseCommand):
    help = "Delete old events and exchanges. Unread mail, open requests, bundles and all that they include are kept."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--before", type=_moment, required=True, metavar="DATE", help="Such as 2026-01-31, in UTC.")
        parser.add_argument("--dry-run", action="store_true", help="Only count.")

    def handle(self, *args: Any, before: datetime, dry_run: bool, **options: Any) -> None:
        require_store()
        pruned = prune(before, dry_run=dry_run)
        verb = "Would delete" if dry_run else "Deleted"
        self.stdout.write(f"{verb} {pruned.events:,} events and {pruned.exchanges:,} exchanges.")
        if not dry_run:
            shrink_idle_store()
