from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand

from hcomsite.ops.first_start import require_store
from messaging.services.enrolment import invite


class Command(BaseCommand):
    help = "Print a code with which one machine can enrol, by `hcom connect URL CODE`."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--minutes", type=int, default=60, help="How long it lasts (60; at most a week).")
        parser.add_argument(
            "--for", dest="account", metavar="ACCOUNT", help="Whose machine it is: they can answer its approvals."
        )

    def handle(self, *args: Any, minutes: int, account: str | None, **options: Any) -> None:
        require_store()
        code = invite(minutes, account)
        self.stdout.write(code)
        command = f"hcom connect {settings.HCOM_PUBLIC_URL or 'URL'} {code}"
        self.stderr.write(f"On the other machine, once, within {minutes} minutes: {command}", style_func=str)
