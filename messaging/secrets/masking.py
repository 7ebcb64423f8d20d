"""Replacing credentials in text. Lines keep their numbers. Call these outside `writing()`: a scan can take a while."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple

from messaging.secrets.assignments import find_assigned_values
from messaging.secrets.places import find_placed_passwords
from messaging.secrets.private_keys import find_private_keys
from messaging.secrets.rules import Span
from messaging.secrets.tokens import find_tokens
from messaging.secrets.values import holds_noise, is_base64_key

MASK = "[masked]"
_LINE = re.compile(r"[^\r\n]+")
# To a shell, this is one word, and no flag, path, host, pattern or expansion.
_INERT_WORD = re.compile(r"(?!-)[\w+=!@%^,-]+", re.ASCII)
_LONG_WORD = re.compile(r"\w[\w+-]{15,}", re.ASCII)


class Masked(NamedTuple):
    text: str
    # How many credentials there were.
    masked: int


def mask_typed(text: str, keep_secrets: bool = False) -> Masked:
    """For what someone wrote to be read. Only providers' tokens and private keys are masked; nothing is guessed."""
    if keep_secrets:
        return Masked(text, 0)
    data = text.encode("ascii", "replace")
    return _mask(text, find_private_keys(data), find_tokens(data))


def mask_secrets(text: str) -> Masked:
    """For what was gathered from files and tools. Passwords that are known by their place are masked too."""
    data = text.encode("ascii", "replace")
    return _mask(text, find_private_keys(data), _find_secrets(data))


def mask_for_approval(text: str) -> Masked:
    """For what a person is asked to allow. A mask must not hide an action, as in PASSWORD="$(rm -rf ~)".

    So a mask stands for one inert word. Of a secret that is more than that, only the random parts are masked.
    """
    data = text.encode("ascii", "replace")
    spans = chain(*find_private_keys(data), _find_secrets(data))
    return _mask(text, (), (part for span in spans for part in _inert_parts(text, *span)))


def _find_secrets(data: bytes) -> Iterator[Span]:
    lowered = data.lower()
    return chain(find_tokens(data), find_placed_passwords(data, lowered), find_assigned_values(data, lowered))


def _inert_parts(text: str, start: int, end: int) -> list[Span]:
    if _INERT_WORD.fullmatch(text, start, end) or is_base64_key(text[start:end].encode()):
        return [(start, end)]
    return [word.span() for word in _LONG_WORD.finditer(text, start, end) if holds_noise(word[0].encode())]


def mask_json(value: Any, mask: Callable[[str], Masked] = mask_secrets) -> tuple[Any, int]:
    """A copy of parsed JSON with each string masked, and how many credentials there were."""
    if isinstance(value, str):
        return mask(value)
    if isinstance(value, list):
        items = [mask_json(item, mask) for item in value]
        return [item for item, _ in items], sum(count for _, count in items)
    if isinstance(value, dict):
        values, count = mask_json(list(value.values()), mask)
        return dict(zip(value, values, strict=True)), count
    return value, 0


def _mask(text: str, keys: Iterable[list[Span]], spans: Iterable[Span]) -> Masked:
    secrets = [*keys, *([line.span() for line in _LINE.finditer(text, *span)] for span in spans)]
    pieces: list[str] = []
    masked: set[int] = set()
    position = 0
    for start, end, number in sorted((*span, number) for number, secret in enumerate(secrets) for span in secret):
        if start >= position:
            pieces += (text[position:start], MASK)
            masked.add(number)
        position = max(position, end)
    return Masked("".join([*pieces, text[position:]]), len(masked))
