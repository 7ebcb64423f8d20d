"""Keeping the words of what bundles hold, which the database cannot read by itself: it is bytes, or JSON."""

import re
from collections.abc import Iterator
from typing import Any

import orjson
from django.db.models import Exists, OuterRef, QuerySet

from bundles.models import Bundle, BundleChange, BundleCommit, BundleExchange, BundleFile, ContentWords
from bundles.selectors.files import read_contents
from hcom_cli.shared.errors import CliError
from hcom_cli.shared.text.decoding import decode_text
from messaging.lib.statements import insert
from messaging.lib.transactions import writing
from messaging.selectors.exchange_order import items_in_order, texts_in

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
# The index parts these further, at the punctuation of other scripts.
_WORD = re.compile(r"[0-9A-Za-z\x80-\U0010ffff]+")


def texts_of(data: bytes, *, is_exchange: bool) -> list[str]:
    """Of an exchange, what its page shows. None of a binary file."""
    if is_exchange:
        exchange = orjson.loads(data)
        prompt = [exchange.get(key) for key in ("user", "mail", "notice")]
        steps = [item.value for item in items_in_order(exchange)]
        return list(texts_in([prompt, steps, exchange["files"], exchange.get("ended")]))
    try:
        text = decode_text(data)
    except CliError:
        return []
    return [] if "\0" in text else [text]


def words_in(data: bytes, *, is_exchange: bool) -> str:
    text = _COLOUR.sub(" ", "\n".join(texts_of(data, is_exchange=is_exchange)))
    return " ".join(dict.fromkeys(_WORD.findall(" ".join(dict.fromkeys(text.split())))))


def _unindexed() -> Iterator[tuple[QuerySet[Any], str]]:
    """Rows that hold a content which has no words yet, and the column that does."""
    holders: list[tuple[QuerySet[Any], str]] = [
        (BundleExchange.objects.all(), "content"),
        (BundleCommit.objects.all(), "content"),
        (BundleChange.objects.filter(is_base=False), "content"),
        (BundleFile.objects.all(), "diff"),
        (BundleFile.objects.all(), "content"),
    ]
    for rows, column in holders:
        has_words = Exists(ContentWords.objects.filter(content=OuterRef(column)))
        yield rows.filter(~has_words, **{f"{column}__isnull": False}), column


def index_bundle(bundle_id: str) -> None:
    """Call inside `writing()`, once the bundle has all its rows."""
    for rows, column in _unindexed():
        hashes = list(dict.fromkeys(rows.filter(bundle=bundle_id).order_by("pk").values_list(column, flat=True)))
        is_exchange = rows.model is BundleExchange
        words = {sha256: words_in(data, is_exchange=is_exchange) for sha256, data in read_contents(hashes)}
        insert([ContentWords(content_id=sha256, words=words[sha256]) for sha256 in hashes])


def index_older_bundles() -> None:
    """Those from a release, or a backup of one, that kept no words. Oldest first, and each in its own transaction."""
    ids = {one for rows, _ in _unindexed() for one in rows.values_list("bundle", flat=True).distinct()}
    for bundle_id in Bundle.objects.order_by("event").values_list("pk", flat=True) if ids else ():
        if bundle_id in ids:
            with writing():
                index_bundle(bundle_id)
