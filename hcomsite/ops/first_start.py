"""Making a store ready for use: its tables, the owner's account, and this machine's device and token."""

import logging
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from bundles.services.indexing import index_older_bundles
from hcom_cli.shared import state
from hcomsite.search.repair import repair_indexes
from hcomsite.serving.process import running_server
from messaging.lib.errors import Refused
from messaging.lib.search_index import knows_other_scripts
from messaging.lib.transactions import writing
from messaging.models import Device, OneTimeCode
from messaging.selectors.accounts import find_owner
from messaging.services.credentials import add_device, authenticate_token, issue_code, issue_token

OWNER_USERNAME = "owner"
LOGIN_LINK_LIFETIME = timedelta(minutes=15)
_POSTGRES_MIGRATION_LOCK = 0x68636F6E
_ASCII_ONLY = (
    "This PostgreSQL database has the locale C, so search misses words beside curly quotes, and in other scripts "
    "unless their case is the same. To mend it, restore a backup into one made with: CREATE DATABASE hcom OWNER hcom "
    "TEMPLATE template0 ENCODING 'UTF8' LOCALE 'C.UTF-8'"
)


def migrate() -> None:
    with _only_migrator():
        if _is_behind():
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        # Also with nothing to migrate: a restore has migrated by itself, or a crash came just after the last migration.
        repair_indexes()
        index_older_bundles()
    if not knows_other_scripts():
        logging.getLogger(__name__).warning(_ASCII_ONLY)


def _is_behind() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def store_name() -> str:
    kind = "the PostgreSQL database" if connection.vendor == "postgresql" else "the SQLite file"
    return f"{kind} {connection.settings_dict['NAME']}"


def require_store(*, up_to_date: bool = True) -> None:
    """A shell or cron job that lacks the server's variables must not quietly back up, or invite to, another store."""
    hint = "Set HCOM_DIR and HCOM_DATABASE_URL as they are for `hcom-server serve`."
    if (server := running_server()) and server.database != connection.vendor:
        raise Refused("wrong_store", f"The running server uses {server.database}, not {store_name()}.", hint)
    if Device._meta.db_table not in connection.introspection.table_names():
        raise Refused("no_store", f"No server has used {store_name()} yet.", hint)
    if up_to_date and _is_behind():
        raise Refused("old_store", "The store is from an older release.", "Restart the server, which migrates it.")


@contextmanager
def _only_migrator() -> Iterator[None]:
    if connection.vendor != "postgresql":
        with state.locked("migration"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_POSTGRES_MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_POSTGRES_MIGRATION_LOCK])


def owner_account() -> User:
    """The first superuser. It has no password until one is set, and logs in by link."""
    with writing():
        owner = find_owner()
        if owner is None and not User.objects.filter(username=OWNER_USERNAME).exists():
            owner = User.objects.create_superuser(OWNER_USERNAME)
    if owner is None:
        raise Refused("no_owner", "No superuser is active.", "Run `hcom-server createsuperuser`.", 409)
    return owner


def owner_device() -> Device:
    with writing():
        return Device.objects.filter(is_owner=True).first() or add_device(socket.gethostname(), is_owner=True)


def record_local_access(url: str) -> None:
    """Leave the address and a working token where `hcom` looks for them."""
    secret = state.read_json(state.LOCAL_SERVER).get("token", "")
    try:
        authenticate_token(secret)
    except Refused:
        # Whoever can start the server can read its store, so this gives nothing away, and it ends a lock-out.
        _, secret = issue_token(owner_device().pk, label="this machine")
    state.write_json(state.LOCAL_SERVER, {"url": url, "token": secret})


def login_link(base_url: str) -> str:
    return f"{base_url}/login/link/?code={issue_code(OneTimeCode.Purpose.LOGIN, LOGIN_LINK_LIFETIME)}"
