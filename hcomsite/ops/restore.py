from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from pathlib import Path
from typing import Any

from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, models
from django.db.migrations.executor import MigrationExecutor

from hcomsite.ops import archive, first_start
from hcomsite.ops.tables import Migrations, applied_migrations, columns_of, models_after
from hcomsite.serving.process import server_lock
from messaging.lib.errors import Refused
from messaging.lib.transactions import writing
from messaging.services.stays import note_restore

# What a first start leaves behind. Any more than this is somebody's data.
_ROWS_OF_AN_EMPTY_STORE = {"messaging_event": 0, "messaging_agent": 0, "messaging_device": 1, "auth_user": 1}
_ROWS_PER_INSERT = 100
# Fields whose values in JSON are those that the database takes.
_PLAIN_FIELDS = (models.IntegerField, models.BooleanField, models.CharField, models.TextField, models.ForeignKey)

Model = type[models.Model]


def restore(path: Path) -> Counter[str]:
    """Load a backup into an empty store, all of it or none. Returns the rows in each table."""
    migrations = [(app, name) for app, name in archive.verify(path)["migrations"]]
    tables = {model._meta.db_table: model for model in models_after(migrations)}
    with server_lock():
        _check_empty()
        _migrate_to(migrations)
        try:
            with writing():
                _check_empty()
                counts = _load(tables, archive.records(path))
        except (DataError, IntegrityError) as error:
            cause = str(error).partition("\n")[0]
            raise Refused("bad_backup", f"The database refuses the backup: {cause}. Nothing was restored.") from None
        first_start.migrate()
        note_restore()
    return counts


def _check_empty() -> None:
    with connection.cursor() as cursor:
        for table in _ROWS_OF_AN_EMPTY_STORE.keys() & connection.introspection.table_names():
            cursor.execute(f"SELECT 1 FROM {table} LIMIT 1 OFFSET {_ROWS_OF_AN_EMPTY_STORE[table]}")
            if cursor.fetchone():
                raise _needs_new_store("holds data")


def _needs_new_store(why: str) -> Refused:
    return Refused(
        "store_not_empty",
        f"Nothing was restored, because {first_start.store_name()} {why}.",
        "Set HCOM_DIR to a new folder, or HCOM_DATABASE_URL to a new database.",
    )


def _migrate_to(migrations: Migrations) -> None:
    if not set(applied_migrations()) <= set(migrations):
        raise _needs_new_store("has newer tables than the backup")
    executor = MigrationExecutor(connection)
    everything = executor.migration_plan(executor.loader.graph.leaf_nodes())
    executor.migrate(None, [step for step in everything if (step[0].app_label, step[0].name) in migrations])


def _load(tables: dict[str, Model], records: Iterable[Any]) -> Counter[str]:
    counts: Counter[str] = Counter()
    with connection.cursor() as cursor:
        for table in reversed(tables):
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(table)}")
        for heading, rows in _sections(records):
            model = tables.get(heading["table"])
            if model is None or heading["columns"] != columns_of(model):
                raise Refused("bad_backup", f"The backup's table {heading['table']} is not this release's.")
            counts[heading["table"]] = _insert(cursor, model, rows)
        # Without these statements, PostgreSQL would hand out ids that the rows have, and plan for empty tables.
        for statement in [*connection.ops.sequence_reset_sql(no_style(), list(tables.values())), *_analysis()]:
            cursor.execute(statement)
    return counts


def _analysis() -> list[str]:
    return ["ANALYZE"] if connection.vendor == "postgresql" else []


def _sections(records: Iterable[Any]) -> Iterator[tuple[dict[str, Any], Iterator[list[Any]]]]:
    """Each table that has rows: its heading, and its rows."""
    for kind, run in groupby(records, type):
        if kind is dict:
            *_, heading = run
        else:
            yield heading, run


def _insert(cursor: Any, model: Model, rows: Iterator[list[Any]]) -> int:
    quote, fields, count = connection.ops.quote_name, model._meta.concrete_fields, 0
    columns, slots = ", ".join(map(quote, columns_of(model))), ", ".join(["%s"] * len(fields))
    to_convert = [(place, field) for place, field in enumerate(fields) if not isinstance(field, _PLAIN_FIELDS)]
    while batch := list(islice(rows, _ROWS_PER_INSERT)):
        for row in batch:
            for place, field in to_convert:
                row[place] = field.get_db_prep_save(field.to_python(row[place]), cursor.db)
        cursor.executemany(f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({slots})", batch)
        count += len(batch)
    return count
