from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.db import connection
from django.db.models import Model
from django.utils import timezone

from hcom_cli.shared import __version__
from hcomsite.ops import archive
from hcomsite.ops.tables import applied_migrations, columns_of, models_after

# A login's key is a credential, and unlike a token it is not hashed.
# A pending notification is this server's to send, and a restored one would send it again.
_LEFT_OUT = {"django_session", "hcomsite_pendingnotification"}
# Few, because a row can hold megabytes.
_ROWS_PER_FETCH = 100


def back_up(path: Path) -> Counter[str]:
    """Write the store as it is at one moment, without holding up writers. Returns the rows in each table."""
    counts: Counter[str] = Counter()
    with _snapshot():
        migrations = applied_migrations()
        models = [model for model in models_after(migrations) if model._meta.db_table not in _LEFT_OUT]
        header = {"created_at": timezone.now(), "release": __version__, "migrations": sorted(migrations)}
        archive.write(path, header, (record for model in models for record in _records(model, counts)))
    return counts


@contextmanager
def _snapshot() -> Iterator[None]:
    # Without a cursor on the server, PostgreSQL's client holds a whole table in memory.
    connection.settings_dict["DISABLE_SERVER_SIDE_CURSORS"] = False
    with connection.cursor() as cursor:
        # Not `atomic`, which on SQLite takes the write lock.
        cursor.execute("BEGIN" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _records(model: type[Model], counts: Counter[str]) -> Iterator[Any]:
    table = model._meta.db_table
    yield {"table": table, "columns": columns_of(model)}
    for row in model._base_manager.order_by("pk").values_list().iterator(_ROWS_PER_FETCH):
        counts[table] += 1
        yield row
