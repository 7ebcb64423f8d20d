"""ORM statements whose SQL is built once.

Building SQL takes Django far longer than the database takes to run it, and a send runs eight statements or more.
"""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import cache
from itertools import count, islice
from typing import Any, NamedTuple, cast

from django.core.exceptions import EmptyResultSet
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


class _Compiled(NamedTuple):
    sql: str
    parameters: Sequence[Any]
    compiler: Any
    converters: Any


# What the SQL depends on, for one argument: how many values it has, or None for None.
_Size = int | None


class Prepared:
    """Decorates a function that builds a queryset or an `update`, and gives what the plain ORM would.

    Its arguments are strings, numbers, times or None, or lists of them. The function gets placeholders for those, so
    it may put them in a query but cannot compute with them. Each statement needs a case in `test_statements.py`.
    """

    def __init__(self, build: Callable[..., QuerySet[Any, Any] | UpdateQuery]) -> None:
        self.build = build
        self._compiled = cache(self._compile)

    def _compile(self, sizes: tuple[_Size, ...]) -> _Compiled | None:
        """None if the ORM can tell that no row matches."""
        slots = map(_Slot, count())
        built = self.build(*(_placeholder(size, slots) for size in sizes))
        compiler = (built.query if isinstance(built, QuerySet) else built).get_compiler(DEFAULT_DB_ALIAS)
        try:
            sql, parameters = compiler.as_sql()
        except EmptyResultSet:
            return None
        converters = compiler.get_converters([column[0] for column in compiler.select or ()])
        return _Compiled(sql, parameters, compiler, converters)

    def rows(self, *arguments: Any) -> list[Sequence[Any]]:
        with _cursor() as cursor:
            if (compiled := self._execute(cursor, arguments)) is None:
                return []
            rows = cursor.fetchall()
        return list(compiled.compiler.apply_converters(rows, compiled.converters) if compiled.converters else rows)

    def run(self, *arguments: Any) -> int:
        """Returns how many rows the update changed."""
        with _cursor() as cursor:
            return int(cursor.rowcount) if self._execute(cursor, arguments) else 0

    def _execute(self, cursor: Any, arguments: Sequence[Any]) -> _Compiled | None:
        sizes: list[_Size] = []
        values: list[Any] = []
        for argument in arguments:
            if argument is None:
                sizes.append(None)
                continue
            items = _padded(argument) if isinstance(argument, list) else [argument]
            sizes.append(len(items))
            values += items
        adapt_time = cursor.db.ops.adapt_datetimefield_value
        values = [adapt_time(value) if isinstance(value, datetime) else value for value in values]
        if compiled := self._compiled(tuple(sizes)):
            cursor.execute(compiled.sql, [values[p] if isinstance(p, _Slot) else p for p in compiled.parameters])
        return compiled


def _placeholder(size: _Size, slots: Iterator[_Slot]) -> RawSQL | list[Any] | None:
    """None and an empty list go to the ORM as they are, since it writes other SQL for them, such as IS NULL."""
    if size is None:
        return None
    return RawSQL(", ".join(["%s"] * size), list(islice(slots, size))) if size else []


def _padded(values: list[Any]) -> list[Any]:
    """To a power of two, so that a few statements serve lists of every length. One NULL would make NOT IN false."""
    values = [value for value in values if value is not None]
    if not values:
        return []
    size = 1 << (len(values) - 1).bit_length()
    return values + [values[-1]] * (size - len(values))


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
    values = [[field.get_db_prep_save(field.pre_save(row, True), connection) for field in fields] for row in rows]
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
