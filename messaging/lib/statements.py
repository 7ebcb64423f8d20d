"""ORM statements whose SQL is built once.

Building SQL takes Django far longer than the database takes to run it, and a send runs eight statements or more.
"""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cache
from itertools import islice
from typing import Any, cast

from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL
from django.db.models.sql import UpdateQuery


class _Slot(int):
    """Stands in a query for the nth value that is given when it runs."""


def _cursor() -> Any:
    """A cursor whose statements PostgreSQL parses once for each connection, as SQLite does by itself."""
    cursor = connections[DEFAULT_DB_ALIAS].cursor()
    if cursor.db.vendor == "postgresql":
        import psycopg

        # Django's own cursor puts the values into the SQL, so that no two statements are alike.
        cursor.cursor = psycopg.Cursor(cursor.db.connection)
        cursor.db.connection.prepare_threshold = 1
    return cursor


class Prepared:
    """Decorates a function that builds a queryset or an `update`.

    Its arguments are strings, numbers and times, or lists of them.
    """

    def __init__(self, build: Callable[..., QuerySet[Any, Any] | UpdateQuery]) -> None:
        self._build = build
        self._compiled = cache(self._compile)

    def _compile(self, shape: tuple[int, ...]) -> tuple[str, Sequence[Any], Any, Any]:
        slots = map(_Slot, range(sum(shape)))
        built = self._build(*(RawSQL(", ".join(["%s"] * size), list(islice(slots, size))) for size in shape))
        compiler = (built.query if isinstance(built, QuerySet) else built).get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        return sql, parameters, compiler, compiler.get_converters([column[0] for column in compiler.select or ()])

    def rows(self, *arguments: Any) -> list[Sequence[Any]]:
        with _cursor() as cursor:
            compiler, converters = self._execute(cursor, arguments)
            rows = cursor.fetchall()
        return list(compiler.apply_converters(rows, converters) if converters else rows)

    def run(self, *arguments: Any) -> int:
        """Returns how many rows the update changed."""
        with _cursor() as cursor:
            self._execute(cursor, arguments)
            return int(cursor.rowcount)

    def _execute(self, cursor: Any, arguments: Sequence[Any]) -> tuple[Any, Any]:
        shape, values = [], []
        for argument in arguments:
            # A list is padded to a power of two, so that a few statements serve lists of every length.
            size = 1 << (len(argument) - 1).bit_length() if isinstance(argument, list) else 1
            shape.append(size)
            if isinstance(argument, list):
                values += argument + [None] * (size - len(argument))
            else:
                is_time = isinstance(argument, datetime)
                values.append(cursor.db.ops.adapt_datetimefield_value(argument) if is_time else argument)
        sql, parameters, compiler, converters = self._compiled(tuple(shape))
        cursor.execute(sql, [values[p] if isinstance(p, _Slot) else p for p in parameters])
        return compiler, converters


def update(rows: QuerySet[Any], **values: Any) -> UpdateQuery:
    """What `rows.update(**values)` would run."""
    query = cast(UpdateQuery, rows.query.chain(UpdateQuery))
    query.add_update_values(values)
    return query


@cache
def _insertion(model: type[models.Model]) -> tuple[str, list[Any]]:
    quote = connections[DEFAULT_DB_ALIAS].ops.quote_name
    fields = [field for field in model._meta.concrete_fields if field is not model._meta.auto_field]
    columns = ", ".join(quote(str(field.column)) for field in fields)
    return f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})", fields


def insert(rows: Sequence[models.Model], *, set_ids: bool = False) -> None:
    """`bulk_create` for new rows of one model."""
    if not rows:
        return
    connection = connections[DEFAULT_DB_ALIAS]
    sql, fields = _insertion(type(rows[0]))
    values = [[field.get_db_prep_save(getattr(row, field.attname), connection) for field in fields] for row in rows]
    with _cursor() as cursor:
        if set_ids:
            for row, row_values in zip(rows, values, strict=True):
                cursor.execute(f"{sql} RETURNING id", row_values)
                (row.pk,) = cursor.fetchone()
        elif len(values) == 1:
            cursor.execute(sql, values[0])
        else:
            cursor.executemany(sql, values)
    for row in rows:
        row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
