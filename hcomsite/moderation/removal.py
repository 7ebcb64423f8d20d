"""Redacting a leak wherever the scan finds it, and then from what the database keeps of old rows."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db import IntegrityError, OperationalError, connection, transaction

from bundles.models import Content
from bundles.search_indexes import OF_BUNDLES
from bundles.services.contents import replace_content, text_of
from bundles.services.redaction import redact_binary_file
from hcomsite.models import ModerationEntry
from hcomsite.moderation.log import log_action
from hcomsite.moderation.message_copies import copies_of, is_distinctive
from hcomsite.moderation.scanning import Redaction, Table, redaction_of, scan, whole_store
from messaging.lib.errors import Refused
from messaging.lib.search_index import scrub
from messaging.lib.transactions import turn_to_write, writing
from messaging.lib.wakeups import DELIVERIES, wake_on_commit
from messaging.models import Agent, Message, Subscription
from messaging.redaction.leak import Leak
from messaging.redaction.withholding import remember_leak
from messaging.search_indexes import MESSAGES, PROMPTS, STEPS
from messaging.services.idempotency import create_once

# A saved file can be megabytes, and has a transaction to itself.
_RECORDS_PER_TRANSACTION = 20
_MOST_PASSES = 4
_UNFINISHED = "a pasted text (unfinished)"


class Removal(NamedTuple):
    records: int
    # Why SQLite's files may still hold the text, if they may.
    shortfall: str


def remove_leak(leak: Leak, moderator: User, reason: str, key: str) -> Removal:
    """Other writes go on meanwhile. If it is interrupted, doing it again finishes the work. A `key` is logged once."""
    with writing():
        remember_leak(leak)
        entry_id = create_once(key, key, lambda: log_action(moderator, "remove-leak", _UNFINISHED, reason).pk)
    records = _redact_all(leak, whole_store())
    with writing():
        target = f"a pasted text, in {records:,} record{'' if records == 1 else 's'}"
        ModerationEntry.objects.filter(pk=entry_id, target=_UNFINISHED).update(target=target)
        scrub([MESSAGES, PROMPTS, STEPS, *OF_BUNDLES])
    return Removal(records, _rewrite_sqlite_files() if connection.vendor == "sqlite" else "")


def remove_from_transcripts(message: Message) -> None:
    """The call that sent a message holds its text too, as does each reader's transcript. Some may be uploaded later."""
    try:
        leak = Leak(message.text)
    except Refused:
        # The message is redacted already, or so short that it would be found in unrelated commands.
        return
    readers = message.deliveries.exclude(delivered_at=None).values_list("agent", flat=True)
    agents = Agent.objects.filter(pk__in=[pk for pk in (message.event.agent_id, *readers) if pk])
    if is_distinctive(leak):
        with writing():
            for agent in agents:
                remember_leak(leak, agent.pk)
    _redact_all(leak, copies_of(message, leak, agents))


def _redact_all(leak: Leak, tables: Sequence[Table]) -> int:
    """Scans until a pass finds nothing: a bundle made during one can copy a record that had not been reached."""
    total = 0
    for _ in range(_MOST_PASSES):
        if not (count := sum(_redact_table(leak, table) for table in tables)):
            return total
        total += count
    raise Refused("leak_returns", "New records with the text keep appearing.", "Stop their author, and try again.", 409)


def _redact_table(leak: Leak, table: Table) -> int:
    count = 0
    keys = (found.record.pk for found in scan(leak, [table]))
    while batch := list(islice(keys, 1 if table.rows.model is Content else _RECORDS_PER_TRANSACTION)):
        with writing():
            # Each is read again, as it may have changed since the scan.
            for redaction in filter(None, (redaction_of(leak, table, key) for key in batch)):
                _store(redaction)
            wake_on_commit([DELIVERIES])
        count += len(batch)
    return count


def _store(redaction: Redaction) -> None:
    record, values, marks = redaction
    if isinstance(record, Content) and text_of(bytes(record.data)) is None:
        redact_binary_file(record.pk)
    elif isinstance(record, Content):
        replace_content(record.pk, values["data"], marks)
    elif isinstance(record, Subscription):
        # With a mark in them its filters would match nothing, or not be valid.
        record.delete()
    else:
        if isinstance(record, Message):
            texts = (values.get(name, getattr(record, name)) for name in ("text", "bundle_summary"))
            values["size"] = sum(len(text.encode()) for text in texts)
        row = type(record)._base_manager.filter(pk=record.pk)
        try:
            with transaction.atomic():
                row.update(**values)
        except IntegrityError:
            # Two names or paths have become the same.
            row.update(**values | dict.fromkeys(values.keys() & {"name", "path"}, f"redacted-{record.pk}"))


def _rewrite_sqlite_files() -> str:
    """`secure_delete` overwrites a deleted row, but not the copies left when rows moved between pages, nor the WAL."""
    try:
        with turn_to_write(), connection.cursor() as cursor:
            cursor.execute("VACUUM")
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            is_held_up = cursor.fetchone()[0]
    except (OperationalError, Refused) as error:
        return str(error)
    return "another program, such as a backup, is reading the store" if is_held_up else ""
