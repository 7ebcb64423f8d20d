"""Reading the full-text indexes. The database keeps them current, whoever inserts, redacts or deletes a row."""

import unicodedata
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from django.db import connection, transaction

from messaging.lib.errors import Refused

_MOST_WORDS = 32
_LONGEST_WORD = 256
# PostgreSQL's index gives all matches at once and in no order. So each row also holds the number of its run of ids
# as a word, and a search reads run after run, from the newest, until it has enough.
_RUN_LENGTH = 8192
# SQLite reads through a gap between keys that is shorter than this, as that is quicker than asking again.
_LONGEST_GAP = 256


class Index(NamedTuple):
    name: str
    table: str
    key: str
    columns: tuple[str, ...]


def split_words(text: str) -> list[str]:
    # Letters, numbers and marks, as in the index. A regular expression's \w would leave out the vowels of many scripts.
    return "".join(one if unicodedata.category(one)[0] in "LNM" else " " for one in text).split()


def words_of(query: str) -> list[str]:
    """Each word once. Punctuation only parts words, so nothing reaches the index as an operator."""
    words = list(dict.fromkeys(split_words(query)))
    if len(words) > _MOST_WORDS or any(len(word) > _LONGEST_WORD for word in words):
        raise Refused("too_large", f"A search takes at most {_MOST_WORDS} words, of {_LONGEST_WORD} letters each.")
    return words


def scrub(indexes: Sequence[Index]) -> None:
    """SQLite only notes that a row's words are gone, and keeps them in the file until the index is rewritten."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            for index in indexes:
                cursor.execute(f"INSERT INTO {index.name} ({index.name}) VALUES ('optimize')")


def matching_keys(index: Index, words: Sequence[str], *, below: int, limit: int) -> list[int]:
    """The keys of the rows that hold all the words, highest first. Takes `words_of` a query."""
    if connection.vendor == "postgresql":
        return _postgres_keys(index, words, below, limit)
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT rowid FROM {index.name} WHERE {index.name} MATCH %s AND rowid < %s ORDER BY rowid DESC LIMIT %s",
            [_sqlite_query(words), below, limit],
        )
        return [key for (key,) in cursor.fetchall()]


def keys_holding(index: Index, words: Sequence[str], keys: Collection[int]) -> set[int]:
    """Those of these rows that hold all the words."""
    if not keys:
        return set()
    if connection.vendor == "postgresql":
        return _postgres_keys_among(index, words, keys)
    found: set[int] = set()
    sql = f"SELECT rowid FROM {index.name} WHERE {index.name} MATCH %s AND rowid BETWEEN %s AND %s"
    with connection.cursor() as cursor:
        for first, last in _ranges(sorted(keys)):
            cursor.execute(sql, [_sqlite_query(words), first, last])
            found.update(key for (key,) in cursor.fetchall())
    return found.intersection(keys)


def knows_other_scripts() -> bool:
    """PostgreSQL takes what is a letter, and its case, from the database's locale. In `C`, that is only ASCII."""
    if connection.vendor != "postgresql":
        return True
    with connection.cursor() as cursor:
        cursor.execute("SELECT datctype FROM pg_database WHERE datname = current_database()")
        return cursor.fetchone()[0] not in ("C", "POSIX")


def _sqlite_query(words: Sequence[str]) -> str:
    return " ".join(f'"{word}"' for word in words)


def _ranges(keys: list[int]) -> Iterator[tuple[int, int]]:
    first = keys[0]
    for key, following in zip(keys, [*keys[1:], None], strict=True):
        if following is None or following - key > _LONGEST_GAP:
            yield first, key
            first = following or 0


def _postgres_entry(index: Index) -> str:
    """PostgreSQL uses the index only for the very expression that the migration gave it."""
    text = " || ' ' || ".join(f'"{column}"' for column in index.columns)
    return f"(search_words({text}) || ('#' || ({index.key} / {_RUN_LENGTH})::text))"


@contextmanager
def _postgres_cursor() -> Iterator[Any]:
    with transaction.atomic(), connection.cursor() as cursor:
        # Any plan but the index's would split every row into words again, as `+ 0` also prevents.
        cursor.execute("SET LOCAL enable_seqscan = off; SET LOCAL jit = off")
        yield cursor


def _postgres_keys_among(index: Index, words: Sequence[str], keys: Collection[int]) -> set[int]:
    sql = f"""
        SELECT {index.key} FROM unnest(%(runs)s::bigint[]) AS run, {index.table}
        WHERE {_postgres_entry(index)} @> (search_words(%(words)s) || ('#' || run::text))
            AND {index.key} + 0 = ANY(%(keys)s::bigint[])
    """
    runs = list({key // _RUN_LENGTH for key in keys})
    with _postgres_cursor() as cursor:
        cursor.execute(sql, {"words": " ".join(words), "keys": list(keys), "runs": runs})
        return {key for (key,) in cursor.fetchall()}


def _postgres_keys(index: Index, words: Sequence[str], below: int, limit: int) -> list[int]:
    table, key, entry = index.table, index.key, _postgres_entry(index)
    sql = f"""
        SELECT found.{key}
        FROM (SELECT min({key}) AS low, least(max({key}), %(below)s) AS high FROM {table}) AS keys,
            generate_series(keys.high / {_RUN_LENGTH}, keys.low / {_RUN_LENGTH}, -1) AS run,
            LATERAL (
                SELECT {key} FROM {table}
                WHERE {entry} @> (search_words(%(words)s) || ('#' || run::text))
                    AND {key} + 0 < %(below)s
                ORDER BY {key} + 0 DESC LIMIT %(limit)s
            ) AS found
        WHERE search_words(%(words)s) <> '{{}}'
        LIMIT %(limit)s
    """
    with _postgres_cursor() as cursor:
        cursor.execute(sql, {"words": " ".join(words), "below": below, "limit": limit})
        return [key for (key,) in cursor.fetchall()]
