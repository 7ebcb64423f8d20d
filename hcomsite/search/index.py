"""Frozen: the SQL of the released migration `0002_search`, which imports this module by name. Do not change it.

To change an index, write a new migration with its own SQL. Searches use `messaging/lib/search_index.py`.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

# PostgreSQL's index gives all matches at once and in no order. So each row also holds the number of its run of ids
# as a word, and a search reads run after run, from the newest, until it has enough.
_RUN_LENGTH = 8192


class Index(NamedTuple):
    name: str
    table: str
    key: str
    columns: tuple[str, ...]

    def text(self, row: str = "") -> str:
        return " || ' ' || ".join(f'{row}"{column}"' for column in self.columns)


MESSAGES = Index("search_messages", "messaging_message", "event_id", ("text",))
PROMPTS = Index("search_prompts", "messaging_exchange", "id", ("prompt",))
STEPS = Index("search_steps", "messaging_step", "id", ("text", "command", "file", "output", "input"))
BUNDLES = Index("search_bundles", "bundles_bundle", "event_id", ("title", "description"))

_SQLITE_TOKENIZER = "\"porter unicode61 remove_diacritics 0 categories 'L* N* M*'\""

# Stems without stop words, and punctuation as a break between words, as in SQLite's index. The words are an array,
# gathered piece by piece, because one tsvector cannot hold all the words of a large message.
_POSTGRES_WORDS = (
    "CREATE TEXT SEARCH DICTIONARY search_stems (TEMPLATE = snowball, LANGUAGE = english)",
    "CREATE TEXT SEARCH CONFIGURATION search_english (COPY = english)",
    "ALTER TEXT SEARCH CONFIGURATION search_english ALTER MAPPING REPLACE english_stem WITH search_stems",
    r"""
    CREATE FUNCTION search_words(body text) RETURNS text[]
    LANGUAGE plpgsql IMMUTABLE STRICT COST 10000 SET search_path FROM CURRENT AS $$
    DECLARE
        words text[] := '{}';
        cut int;
    BEGIN
        body := regexp_replace(body, '\u001b\[[0-9;]*m|[\u0001-/:-@\[-`{-~]+', ' ', 'g');
        WHILE body <> '' LOOP
            cut := 60000 + strpos(substr(body, 60001, 1000), ' ');
            words := words || tsvector_to_array(to_tsvector('search_english', left(body, cut)));
            body := substr(body, cut + 1);
        END LOOP;
        RETURN words;
    END $$
    """,
)


def creation_sql(vendor: str, indexes: Sequence[Index]) -> Iterator[str]:
    if vendor == "postgresql":
        yield from _POSTGRES_WORDS
    for index in indexes:
        yield from _postgres_index(index) if vendor == "postgresql" else _sqlite_index(index)


def _postgres_entry(index: Index) -> str:
    return f"(search_words({index.text()}) || ('#' || ({index.key} / {_RUN_LENGTH})::text))"


def _postgres_index(index: Index) -> Iterator[str]:
    # Writes wait in a list that each search reads through, so it is kept as short as PostgreSQL allows.
    entry = _postgres_entry(index)
    yield f"CREATE INDEX {index.name} ON {index.table} USING gin ({entry}) WITH (gin_pending_list_limit = 64)"


def _sqlite_text(text: str) -> str:
    """A colour code ends with a digit and an m, which would become part of the word that follows it."""
    parted = text
    for digit in range(10):
        parted = f"replace({parted}, '{digit}m', '{digit}m ')"
    return f"{text} || CASE WHEN instr({text}, char(27)) THEN ' ' || {parted} ELSE '' END"


def _sqlite_index(index: Index) -> Iterator[str]:
    name, table, key, columns = index
    # It holds no text, sizes or positions, which makes it as cheap to write as FTS5 can be.
    options = f"content='', columnsize=0, detail=none, tokenize={_SQLITE_TOKENIZER}"
    yield f"CREATE VIRTUAL TABLE {name} USING fts5(words, {options})"
    yield f"INSERT INTO {name} (rowid, words) SELECT {key}, {_sqlite_text(index.text())} FROM {table}"
    add = f"INSERT INTO {name} (rowid, words) VALUES (new.{key}, {_sqlite_text(index.text('new.'))});"
    remove = (
        f"INSERT INTO {name} ({name}, rowid, words) VALUES ('delete', old.{key}, {_sqlite_text(index.text('old.'))});"
    )
    yield f"CREATE TRIGGER {name}_insert AFTER INSERT ON {table} BEGIN {add} END"
    yield f"CREATE TRIGGER {name}_delete AFTER DELETE ON {table} BEGIN {remove} END"
    yield f"CREATE TRIGGER {name}_update AFTER UPDATE OF {', '.join(columns)} ON {table} BEGIN {remove} {add} END"
