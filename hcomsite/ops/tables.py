"""The store's tables, as a set of migrations leaves them. So an older release's store or backup is read rightly."""

from collections import Counter
from collections.abc import Collection
from graphlib import TopologicalSorter

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

from hcomsite.ops.archive import from_newer_release

Migrations = Collection[tuple[str, str]]


def applied_migrations() -> Migrations:
    return MigrationLoader(connection).applied_migrations.keys()


def models_after(migrations: Migrations) -> list[type[Model]]:
    """Each model comes after those that it refers to, or SQLite would scan a table for every row that it loads."""
    loader = MigrationLoader(None)
    if not set(migrations) <= loader.graph.nodes.keys():
        raise from_newer_release()
    models = loader.project_state(list(migrations)).apps.get_models(include_auto_created=True)
    by_table = {model._meta.db_table: model for model in models if model._meta.managed and not model._meta.proxy}
    parents = {table: _tables_referred_to(model) - {table} for table, model in sorted(by_table.items())}
    return [by_table[table] for table in TopologicalSorter(parents).static_order()]


def _tables_referred_to(model: type[Model]) -> set[str]:
    return {field.target_field.model._meta.db_table for field in model._meta.concrete_fields if field.is_relation}  # type: ignore[attr-defined]


def columns_of(model: type[Model]) -> list[str]:
    return [str(field.column) for field in model._meta.concrete_fields]


def summary(rows: Counter[str]) -> str:
    return f"{rows['messaging_event']:,} events and {rows['bundles_bundle']:,} bundles ({rows.total():,} rows in all)"
