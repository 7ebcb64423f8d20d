from typing import Any

from django.core.management.base import BaseCommand

from hcomsite.ops import first_start
from hcomsite.ops.demo.story import tell_story
from messaging.lib.errors import Refused
from messaging.lib.transactions import writing
from messaging.secrets.scanner import load_scanner
from messaging.selectors.events import last_event_id


class Command(BaseCommand):
    help = "Fill an empty store with a made-up story of three agents, to look around in."
    requires_system_checks: list[str] = []

    def handle(self, *args: Any, **options: Any) -> None:
        first_start.migrate()
        # Compiling the scanner's rules can take seconds, which must not be spent under the write lock.
        load_scanner()
        with writing():
            if last_event_id():
                hint = "Give the demo a folder of its own: export HCOM_DIR=$(mktemp -d), with no HCOM_DATABASE_URL."
                raise Refused("store_in_use", "The store is not empty, and history cannot be taken out again.", hint)
            tell_story(first_start.owner_device().pk, first_start.owner_account())
        self.stdout.write("The demo is stored. Run `hcom-server serve` and follow its link, or `hcom open` if it runs.")
