"""Finding a leak in the store. Every text, JSON and binary column is read, unless it is listed here.

The scan takes no lock, holds a few megabytes at a time, and never sends the text to the database, which may log it.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import orjson
from django.apps import apps
from django.db import models
from django.db.models import F, Model, QuerySet
from django.db.models.functions import Cast, Coalesce, Length

from bundles.models import BundleEvent, BundleExchange, Content
from bundles.services.contents import text_of
from messaging.redaction.leak import Leak
from messaging.redaction.withholding import map_strings
from messaging.selectors.messages import REDACTION_MARK

# Hashes, ids and fixed words, besides primary keys and fields with choices. A mark in one would break what reads it.
_NOT_TEXT = {
    "Approval": {"key"},
    "Bundle": {"author_kind"},
    "BundleChange": {"commit_id", "mode", "blob", "sha256"},
    "BundleCommit": {"commit_id", "parents"},
    "BundleFile": {"sha256", "lf_sha256"},
    # Made from a content, and made anew when that is redacted.
    "ContentWords": {"words"},
    "Destination": {"kinds"},
    "Event": {"status"},
    "Exchange": {"key"},
    "Fingerprint": {"digest", "salt", "outline"},
    "IdempotencyRecord": {"fingerprint"},
    "LoginAttempt": {"account"},
    "Message": {"bundle_id"},
    "ModerationEntry": {"action"},
    "Share": {"key", "session"},
    "Step": {"key"},
    "Token": {"digest"},
    "Upload": {"sha256"},
}
# These must stay valid as names.
_NAME_COLUMNS = {"name", "tag", "actor", "bot_name", "created_by", "transcript_of"}
_MARK_IN_A_NAME = "redacted"
_TEXT_FIELDS = (models.CharField, models.TextField, models.JSONField, models.BinaryField)
_ROWS_PER_BATCH = 2000
_CHARACTERS_PER_BATCH = 2_000_000


class Table(NamedTuple):
    """Rows to scan, and their fields."""

    rows: QuerySet[Any]
    fields: list[Any]


class Redaction(NamedTuple):
    """What a record would become."""

    record: Model
    values: dict[str, Any]
    marks: int


def table_of(rows: QuerySet[Any], *only: str) -> Table:
    """With every field that can hold text, unless `only` names some."""
    left_out = _NOT_TEXT.get(rows.model.__name__, set())
    fields = [field for field in rows.model._meta.concrete_fields if isinstance(field, _TEXT_FIELDS)]
    fields = [field for field in fields if not (field.primary_key or field.choices or field.name in left_out)]
    return Table(rows, [field for field in fields if not only or field.name in only])


def whole_store() -> list[Table]:
    ours = [model for app in ("messaging", "bundles", "hcomsite") for model in apps.get_app_config(app).get_models()]
    return [table for model in ours if (table := table_of(model._base_manager.all())).fields]


def scan(leak: Leak, tables: Iterable[Table]) -> Iterator[Redaction]:
    for table in tables:
        for key, *values in _rows(table):
            if leak.may_be_in(_joined(values)) and (redaction := redaction_of(leak, table, key)):
                yield redaction


def _rows(table: Table) -> Iterator[Any]:
    columns = [
        Cast(field.name, models.TextField()) if isinstance(field, models.JSONField) else F(field.name)
        for field in table.fields
    ]
    size: Any = sum(Coalesce(Length(column), 0) for column in columns)
    rows = rest = table.rows.order_by("pk")
    while sizes := list(rest.values_list("pk", size)[:_ROWS_PER_BATCH]):
        for first, last in _ranges(sizes):
            yield from rows.filter(pk__gte=first, pk__lte=last).values_list("pk", *columns)
        rest = rows.filter(pk__gt=sizes[-1][0])


def _ranges(sizes: list[Any]) -> Iterator[tuple[Any, Any]]:
    first, total = None, 0
    for key, size in sizes:
        first, total = key if first is None else first, total + size
        if total >= _CHARACTERS_PER_BATCH or key == sizes[-1][0]:
            yield first, key
            first, total = None, 0


def _joined(values: list[Any]) -> bytes:
    return "\0".join(one if isinstance(one, str) else _readable(one) for one in values if one).encode()


def _readable(data: bytes) -> str:
    """A binary file of a working tree can hold text among other things."""
    return text_of(bytes(data)) or bytes(data).decode(errors="replace")


def redaction_of(leak: Leak, table: Table, key: Any) -> Redaction | None:
    """None if the record is gone, or does not hold the leak."""
    if (record := table.rows.filter(pk=key).first()) is None:
        return None
    values, marks = {}, 0
    for field in table.fields:
        value, count = _redacted(leak, record, field)
        if count:
            values[field.name], marks = value, marks + count
    return Redaction(record, values, marks) if values else None


def _redacted(leak: Leak, record: Model, field: Any) -> tuple[Any, int]:
    counts = []

    def redact(text: str) -> str:
        text, count = leak.redact(text, _MARK_IN_A_NAME if field.name in _NAME_COLUMNS else REDACTION_MARK)
        counts.append(count)
        return text

    value = getattr(record, field.name)
    if isinstance(record, Content) and BundleExchange.objects.filter(content=record).exists():
        value = orjson.dumps(map_strings(orjson.loads(value), redact))
    elif isinstance(field, models.BinaryField):
        value = redact(_readable(value)).encode()
    elif isinstance(record, BundleEvent) and value and field.name == "frozen":
        value = orjson.dumps(map_strings(orjson.loads(value), redact)).decode()
    else:
        value = map_strings(value, redact)
    return value[: field.max_length] if field.max_length and value else value, sum(counts)
