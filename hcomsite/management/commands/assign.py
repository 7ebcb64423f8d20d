from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from hcomsite.ops.first_start import require_store
from messaging.services.enrolment import assign_device


class Command(BaseCommand):
    help = "Say whose a device is. That account can then answer its agents' approvals in the browser."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("device", metavar="DEVICE", help="Its four letters, from `hcom tokens devices`.")
        whose = parser.add_mutually_exclusive_group(required=True)
        whose.add_argument("account", metavar="ACCOUNT", nargs="?", help="The account's user name.")
        whose.add_argument("--nobody", action="store_true", help="Only the device's own terminal answers.")

    def handle(self, *args: Any, device: str, account: str | None, **options: Any) -> None:
        require_store()
        self.stdout.write(f"Device {assign_device(device, account)} belongs to {account or 'no account'}.")
