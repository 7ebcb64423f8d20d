"""Keeping the search indexes whole through migrations.

SQLite alters a table by rebuilding it, which silently drops the triggers that feed the table's index.
"""

from collections.abc import Sequence
from typing import Any

from django.core import checks
from django.db import connection

from bundles.search_indexes import OF_BUNDLES
from hcomsite.search import index as released
from messaging.lib.transactions import writing
from messaging.search_indexes import MESSAGES, PROMPTS, STEPS

_INDEXES = [released.Index(*index) for index in (MESSAGES, PROMPTS, STEPS, *OF_BUNDLES)]
_TRIGGERS = ("insert", "delete", "update")


def _broken_indexes() -> list[released.Index]:
    """PostgreSQL needs no triggers, and keeps an index when its table is altered."""
    if connection.vendor != "sqlite":
        return []
    with connection.cursor() as cursor:
        cursor.execute("SELECT name FROM sqlite_master")
        names = {name for (name,) in cursor.fetchall()}
    return [
        index
        for index in _INDEXES
        if index.name in names and not names.issuperset(f"{index.name}_{trigger}" for trigger in _TRIGGERS)
    ]


def repair_indexes(**signal_arguments: Any) -> None:
    """Builds each broken index anew, since it has missed whatever was written without its triggers."""
    for index in _broken_indexes():
        with writing(), connection.cursor() as cursor:
            for trigger in _TRIGGERS:
                cursor.execute(f"DROP TRIGGER IF EXISTS {index.name}_{trigger}")
            cursor.execute(f"DROP TABLE {index.name}")
            for statement in released.creation_sql(connection.vendor, [index]):
                cursor.execute(statement)


def check_indexes(databases: Sequence[str] | None = None, **options: Any) -> list[checks.Warning]:
    """A warning, because an error would stop the `migrate` that repairs the index."""
    hint = "Run `hcom-server migrate`, or restart the server."
    return [
        checks.Warning(f"The search index of {index.table} has lost its triggers.", hint, id="hcomsite.W001")
        for index in (_broken_indexes() if databases else ())
    ]
