"""Reading the full-text indexes. The database keeps them current, whoever inserts, redacts or deletes a row."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from django.db import connection, transaction

from messaging.lib.errors import Refused

_MOST_WORDS = 32
_LONGEST_WORD = 256
# PostgreSQL's index gives all matches at once and in no order. So each row also holds the number of its run of ids
# as a word, and a search reads run after run, from the newest, until it has enough.
_RUN_LENGTH = 8192


class Index(NamedTuple):
    name: str
    table: str
    key: str
    columns: tuple[str, ...]


def words_of(query: str) -> list[str]:
    """Punctuation only parts words, so nothing in a query is an operator."""
    # Letters, numbers and marks, as in the index. A regular expression's \w would leave out the vowels of many scripts.
    spaced = "".join(one if unicodedata.category(one)[0] in "LNM" else " " for one in query)
    words = list(dict.fromkeys(spaced.split()))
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
            [" ".join(f'"{word}"' for word in words), below, limit],
        )
        return [key for (key,) in cursor.fetchall()]


def _postgres_keys(index: Index, words: Sequence[str], below: int, limit: int) -> list[int]:
    _, table, key, columns = index
    text = " || ' ' || ".join(f'"{column}"' for column in columns)
    # PostgreSQL uses the index only for the very expression that the migration gave it.
    entry = f"(search_words({text}) || ('#' || ({key} / {_RUN_LENGTH})::text))"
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
    with transaction.atomic(), connection.cursor() as cursor:
        # Any plan but the index's would split every row into words again, as `+ 0` also prevents.
        cursor.execute("SET LOCAL enable_seqscan = off; SET LOCAL jit = off")
        cursor.execute(sql, {"words": " ".join(words), "below": below, "limit": limit})
        return [key for (key,) in cursor.fetchall()]
